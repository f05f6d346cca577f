# Modules that other programs load. Each holds its own copy of the library, so that it is one file
# which works wherever it is put.
include(CheckCSourceCompiles)

# A distribution's archives may be absent or unfit for a shared object. Hiding their symbols makes
# Debian's fit.
function(lcz_find_module_dependencies result)
    find_library(LCZ_xxhash_ARCHIVE libxxhash.a HINTS ${LCZ_XXHASH_LIBDIR})
    find_library(LCZ_zstd_ARCHIVE libzstd.a HINTS ${LCZ_ZSTD_LIBDIR})
    set(${result} lcz_xxhash_shared lcz_zstd_shared PARENT_SCOPE)
    if(NOT LCZ_xxhash_ARCHIVE OR NOT LCZ_zstd_ARCHIVE)
        return()
    endif()
    set(CMAKE_REQUIRED_FLAGS -fPIC)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:--exclude-libs,ALL)
    set(CMAKE_REQUIRED_LIBRARIES ${LCZ_xxhash_ARCHIVE} ${LCZ_zstd_ARCHIVE})
    check_c_source_compiles("
        int XXH3_64bits(void), ZSTD_compress2(void), ZSTD_decompressDCtx(void);
        int main(void) { return XXH3_64bits() + ZSTD_compress2() + ZSTD_decompressDCtx(); }"
        LCZ_ARCHIVES_FIT_MODULES)
    if(LCZ_ARCHIVES_FIT_MODULES)
        set(${result} ${CMAKE_REQUIRED_LIBRARIES} PARENT_SCOPE)
    endif()
endfunction()

# lcz_add_module(NAME MODULE|SHARED VERSION_SCRIPT [SOURCE...]).
function(lcz_add_module name kind exports)
    add_library(${name} ${kind} ${ARGN} $<TARGET_OBJECTS:lcz_objects>)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C LINK_DEPENDS ${exports})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_link_options(${name} PRIVATE
        LINKER:--version-script=${exports},--exclude-libs,ALL,--no-undefined)
    lcz_find_module_dependencies(dependencies)
    target_link_libraries(${name} PRIVATE ${dependencies} Threads::Threads m ${CMAKE_DL_LIBS})
    if(LCZ_CUDA)
        target_link_libraries(${name} PRIVATE CUDA::cudart_static ${LCZ_CXX_RUNTIME})
    endif()
endfunction()
