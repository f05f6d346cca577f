/* The stages that each engine brings to the steps in this folder. */
#ifndef LCZ_CODEC_SECTIONS_STAGES_H
#define LCZ_CODEC_SECTIONS_STAGES_H

#ifdef __cplusplus
#include "codec/cuda/general/stages.cuh"
#else
#include "codec/cpu/generic/stages.h"
#endif

#endif
