/* The team: the threads that run shared code together. It is one thread in C, and a block in a
 * kernel. codec/README.md lists what each engine defines for it. */
#ifndef LCZ_CODEC_TEAM_H
#define LCZ_CODEC_TEAM_H

#ifdef __cplusplus
#include "codec/cuda/primitives/team.cuh"
#else
#include "codec/cpu/generic/team.h"
#endif

#endif
