# A source's language is set for a whole folder, and the one above gives this file to nvcc.
set_source_files_properties(../kernels.cu PROPERTIES LANGUAGE CXX)
lcz_add_fuzz_target(kernels 500 0 ../kernels.cu)
target_link_libraries(fuzz_kernels PRIVATE lcz_emulated)
