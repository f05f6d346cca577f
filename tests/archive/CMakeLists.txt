foreach(name api member_table)
    lcz_add_test(archive_${name} ${name}.c)
    target_link_libraries(archive_${name} PRIVATE lcz::archive_static)
endforeach()

if(LCZ_TOOLS)
    lcz_add_tool_tests(archive)
endif()
