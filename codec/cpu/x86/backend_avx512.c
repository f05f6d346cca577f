/* The avx512 back end. */
#define LCZ_BACKEND lcz_backend_avx512
#include "codec/cpu/backend_body.h"
