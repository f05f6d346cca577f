# The package and the filter as they lie in the build folder. check-wheel tests them installed.
find_program(LCZ_PYTEST NAMES pytest pytest-3)
set(environment
    PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python
    PATH=path_list_prepend:${PROJECT_BINARY_DIR}
    HDF5_PLUGIN_PATH=set:${PROJECT_BINARY_DIR}/hdf5
    PYTEST_DISABLE_PLUGIN_AUTOLOAD=set:1)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_(.*)\\.py$" "python_\\1" name ${script})
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${LCZ_PYTEST} -q -rs -p no:cacheprovider ${script})
    # The summary starts with the skips only when no test passed or failed.
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION "${environment}"
        SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
    if(NOT LCZ_PYTEST)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endforeach()

# The package once more, with its kernels in the emulator and a stand-in for CuPy.
if(TARGET lcz_python_library AND LCZ_PYTEST)
    set(emulated ${CMAKE_CURRENT_BINARY_DIR}/emulated)
    add_library(python_emulated MODULE $<TARGET_OBJECTS:lcz_python_library>
        "$<FILTER:$<TARGET_OBJECTS:lcz_objects>,EXCLUDE,(\\.cu|/absent\\.c)\\.o$>")
    target_link_libraries(python_emulated PRIVATE lcz_emulated lcz_xxhash_shared lcz_zstd_shared)
    add_dependencies(python_emulated lcz_python_library)
    target_link_options(python_emulated PRIVATE
        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map,--no-undefined)
    set_target_properties(python_emulated PROPERTIES
        OUTPUT_NAME lcz LIBRARY_OUTPUT_DIRECTORY ${emulated}/lcz)
    file(MAKE_DIRECTORY ${emulated}/lcz)
    file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/python/src/lcz/*.py)
    foreach(module IN LISTS modules)
        cmake_path(GET module FILENAME name)
        file(CREATE_LINK ${module} ${emulated}/lcz/${name} SYMBOLIC)
    endforeach()
    add_test(NAME simt_python WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${LCZ_PYTEST} -q -rs -p no:cacheprovider -k "not Torch" test_device_lists.py)
    set_tests_properties(simt_python PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 5 ENVIRONMENT
        "PYTHONPATH=${emulated}:${CMAKE_CURRENT_SOURCE_DIR}/emulated;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
endif()
