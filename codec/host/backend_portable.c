/* The portable back end. */
#define LCZ_BACKEND lcz_backend_portable
#include "codec/host/backend_body.h"
