# lcz_os_sources(SYSTEM LIBRARY TOOLS) sets two variables to the system's files: those of the
# library, and those that only the tools need.
function(lcz_os_sources system library_result tools_result)
    set(library posix/aligned posix/bell posix/clock posix/descriptor posix/errors posix/status
        posix/threads)
    set(tools posix/attributes posix/console posix/draft posix/folders posix/paths posix/signals
        posix/text)
    if(system STREQUAL linux)
        list(APPEND library linux/allowance linux/counter_bell linux/file_view linux/page_cache
            linux/pages linux/readable linux/relay linux/wide_pipe)
        list(APPEND tools linux/access_list linux/diverted_text linux/extensions linux/program
            linux/writers)
    elseif(system STREQUAL posix)
        list(APPEND library plain/no_shortcuts plain/pipe_bell plain/posix_allowance
            plain/select_readable)
        list(APPEND tools plain/no_access_list plain/no_extensions plain/posix_writers
            plain/undiverted_text)
        if(CMAKE_SYSTEM_NAME MATCHES "Darwin|BSD|DragonFly")
            list(APPEND library bsd/file_view)
        else()
            list(APPEND library plain/no_file_view)
        endif()
    else()
        set(library plain/no_bell plain/no_file_view plain/no_shortcuts windows/aligned
            windows/allowance windows/clock windows/descriptor windows/errors windows/native
            windows/status windows/threads)
        set(tools plain/no_access_list plain/undiverted_text windows/attributes windows/console
            windows/draft windows/entry windows/paths windows/writers)
    endif()
    foreach(part library tools)
        list(TRANSFORM ${part} REPLACE ".+" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\0.c")
        set(${${part}_result} ${${part}} PARENT_SCOPE)
    endforeach()
endfunction()
