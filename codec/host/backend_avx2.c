/* The avx2 back end. */
#define LCZ_BACKEND lcz_backend_avx2
#include "codec/host/backend_body.h"
