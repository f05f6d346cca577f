lcz_add_test(fallback_test fallback_test.c)
