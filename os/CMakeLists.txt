# Chooses each header's implementation: for the library, and in LCZ_OS_TOOLS for the tools.
set(posix_library posix/aligned.c posix/bell.c posix/clock.c posix/descriptor.c posix/errors.c
    posix/status.c posix/threads.c)
set(posix_tools posix/attributes.c posix/console.c posix/draft.c posix/folders.c posix/paths.c
    posix/signals.c posix/text.c)

if(LCZ_SYSTEM STREQUAL linux)
    set(library ${posix_library} linux/allowance.c linux/counter_bell.c linux/file_view.c
        linux/page_cache.c linux/pages.c linux/relay.c linux/wide_pipe.c)
    set(tools ${posix_tools} linux/access_list.c linux/diverted_text.c linux/extensions.c
        linux/program.c linux/writers.c)
else()
    set(library ${posix_library} posix/basic/allowance.c posix/basic/pipe_bell.c
        plain/no_shortcuts.c)
    set(tools ${posix_tools} posix/basic/no_extensions.c posix/basic/writers.c
        plain/no_access_list.c plain/undiverted_text.c)
    if(CMAKE_SYSTEM_NAME MATCHES "Darwin|BSD|DragonFly")
        list(APPEND library bsd/file_view.c)
    else()
        list(APPEND library plain/no_file_view.c)
    endif()
endif()

target_sources(lcz_objects PRIVATE ${library})
list(TRANSFORM tools PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(LCZ_OS_TOOLS ${tools} PARENT_SCOPE)
