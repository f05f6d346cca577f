# The cases of the stage tests. Whatever links them defines run_stage_call for its engine.
file(GLOB cases CONFIGURE_DEPENDS stages/*.c)
add_library(lcz_stage_cases STATIC ${cases})
target_link_libraries(lcz_stage_cases PUBLIC lcz_test_support lcz_internals)

foreach(isa IN LISTS LCZ_ISAS)
    add_library(host_stages_${isa} OBJECT host_stages.c)
    target_link_libraries(host_stages_${isa} PRIVATE lcz_test_support)
    # -O3 takes four times as long to build, and the other tests run the library's own code.
    target_compile_options(host_stages_${isa} PRIVATE ${LCZ_FLAGS_${isa}} -O1)
    string(TOUPPER ${isa} name)
    lcz_add_test(codec_stages_${isa} stages_main.c)
    target_compile_definitions(codec_stages_${isa} PRIVATE TESTED_ISA=LCZ_ISA_${name})
    target_link_libraries(codec_stages_${isa} PRIVATE host_stages_${isa} lcz_stage_cases)
endforeach()

# What the tests of both engines and the fuzz targets share.
add_library(lcz_codec_support STATIC
    descriptions.c level_samples.c page_samples.c section_samples.c spans.c)
target_link_libraries(lcz_codec_support PUBLIC lcz_test_support lcz_internals m)

foreach(name choices conversions damage entropies extended float_mode levels pages plans records round_trips)
    lcz_add_test(codec_${name} ${name}.c)
    target_link_libraries(codec_${name} PRIVATE lcz_codec_support)
endforeach()
