lcz_add_tool_tests(cli)
