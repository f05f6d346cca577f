/* The avx2 back end. */
#define LCZ_BACKEND lcz_backend_avx2
#include "codec/cpu/backend_body.h"
