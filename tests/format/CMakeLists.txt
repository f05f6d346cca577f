lcz_add_test(format_structures structures.c)
lcz_add_test(format_worked_example worked_example.c)
target_compile_definitions(format_worked_example PRIVATE
    LCZ_SPEC_PATH="${PROJECT_SOURCE_DIR}/spec/container.md")
