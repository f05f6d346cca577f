lcz_add_test(format_structures structures.c)
lcz_add_test(format_worked_example worked_example.c)
target_compile_definitions(format_worked_example PRIVATE
    LCZ_SPEC_PATH="${PROJECT_SOURCE_DIR}/spec/container.md")
lcz_add_test(format_vectors vectors.c ../codec/spans.c)
set_tests_properties(format_vectors PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
