# liblcz. The source folders add to lcz_objects; the shared and the static library are made of it.
add_library(lcz_objects OBJECT)
set_target_properties(lcz_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
target_include_directories(lcz_objects PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(lcz_objects PRIVATE lcz_xxhash lcz_zstd Threads::Threads)

add_library(lcz_shared SHARED $<TARGET_OBJECTS:lcz_objects>)
add_library(lcz_static STATIC $<TARGET_OBJECTS:lcz_objects>)
add_library(lcz::lcz ALIAS lcz_shared)
add_library(lcz::lcz_static ALIAS lcz_static)

foreach(library lcz_shared lcz_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME lcz LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# What the library needs: as targets here, and as plain linker flags once it is installed.
set(runtime Threads::Threads m)
set(LCZ_STATIC_LINK_FLAGS -lxxhash -lzstd -lm)
if(NOT WIN32)
    list(APPEND LCZ_STATIC_LINK_FLAGS -lpthread)
endif()
if(LCZ_CUDA)
    # The static runtime opens the driver on first use, so a program starts without one.
    list(APPEND runtime CUDA::cudart_static ${LCZ_CXX_RUNTIME})
    list(PREPEND LCZ_STATIC_LINK_FLAGS
        -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lstdc++ -ldl -lrt)
endif()
target_link_libraries(lcz_shared PRIVATE lcz_xxhash_shared lcz_zstd_shared ${runtime})
foreach(library lcz_xxhash lcz_zstd ${runtime})
    target_link_libraries(lcz_static PRIVATE $<BUILD_INTERFACE:${library}>)
endforeach()
foreach(flag IN LISTS LCZ_STATIC_LINK_FLAGS)
    target_link_libraries(lcz_static PRIVATE $<INSTALL_INTERFACE:${flag}>)
endforeach()

set_target_properties(lcz_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
lcz_export(lcz_shared lcz.h cuda.h)

# For tests and benchmarks: the static library with its private headers and dependencies.
add_library(lcz_internals INTERFACE)
target_include_directories(lcz_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(lcz_internals INTERFACE lcz_static lcz_xxhash lcz_zstd Threads::Threads m)

if(LCZ_CUDA)
    target_compile_definitions(lcz_objects PUBLIC LCZ_HAVE_CUDA)
    target_link_libraries(lcz_objects PRIVATE CUDA::cudart_static)
    target_compile_definitions(lcz_internals INTERFACE LCZ_HAVE_CUDA)
    target_link_libraries(lcz_internals INTERFACE CUDA::cudart_static)
endif()
