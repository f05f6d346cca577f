/* The portable back end. */
#define LCZ_BACKEND lcz_backend_portable
#include "codec/cpu/backend_body.h"
