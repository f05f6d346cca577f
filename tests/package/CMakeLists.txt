set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(headers ${PROJECT_SOURCE_DIR}/include/lcz)
add_test(NAME exported_symbols COMMAND ${here}/check-symbols $<TARGET_FILE:lcz_shared>
    ${here}/exported_symbols.txt ${headers}/lcz.h ${headers}/cuda.h)
if(LCZ_ARCHIVES)
    add_test(NAME exported_archive_symbols COMMAND ${here}/check-symbols
        $<TARGET_FILE:lcz_tar_shared> ${here}/exported_archive_symbols.txt ${headers}/archive.h)
endif()

# It has only to compile.
add_library(released_api OBJECT released_api.c)
target_link_libraries(released_api PRIVATE lcz_shared)

# test_requirements.py builds this with other flags.
lcz_add_test(strict_float float_probe.c)
lcz_add_tool_tests(build)
