target_sources(lcz_objects PRIVATE)
