# Each .cu file here is one test. tests/simt builds the same files for the emulator.
if(LCZ_CUDA)
    file(GLOB sources CONFIGURE_DEPENDS *.cu)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        lcz_add_test(gpu_${name} ${source})
        set_tests_properties(gpu_${name} PROPERTIES LABELS gpu)
    endforeach()
endif()
