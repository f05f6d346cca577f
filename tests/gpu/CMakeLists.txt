# Each .cu file here is one test. tests/simt builds the same files for the emulator.
if(LCZ_CUDA)
    file(GLOB sources CONFIGURE_DEPENDS *.cu)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        lcz_add_test(gpu_${name} ${source})
        set_tests_properties(gpu_${name} PROPERTIES LABELS gpu)
    endforeach()
    target_link_libraries(gpu_page_damage PRIVATE lcz_codec_support)
    target_link_libraries(gpu_engines PRIVATE lcz_codec_support)
    target_link_libraries(gpu_pages PRIVATE lcz_codec_support)
    target_link_libraries(gpu_stages PRIVATE lcz_stage_cases)
    set_tests_properties(gpu_base gpu_vectors PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

if(LCZ_CUDA AND LCZ_TOOLS)
    add_library(old_driver SHARED old_driver.c)
    set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
        LIBRARY_OUTPUT_DIRECTORY old_driver)
    add_test(NAME an_old_driver_is_named
        COMMAND lcz_tool --device=gpu -c ${CMAKE_CURRENT_SOURCE_DIR}/old_driver.c)
    set_tests_properties(an_old_driver_is_named PROPERTIES
        ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/old_driver
        PASS_REGULAR_EXPRESSION "cannot use gpu:0: the NVIDIA driver is too old")
endif()
