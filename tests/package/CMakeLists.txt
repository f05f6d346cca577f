add_test(NAME exported_symbols
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-symbols $<TARGET_FILE:lcz_shared>)
