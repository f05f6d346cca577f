/* The neon back end. */
#define LCZ_BACKEND lcz_backend_neon
#include "codec/cpu/backend_body.h"
