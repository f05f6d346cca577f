target_sources(lcz_objects PRIVATE chunk.h portable.h)
