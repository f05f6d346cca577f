/* The CPU's stages for sections. */
#ifndef LCZ_CODEC_CPU_GENERIC_STAGES_H
#define LCZ_CODEC_CPU_GENERIC_STAGES_H

#include "codec/cpu/generic/columns.h"
#include "codec/cpu/generic/difference.h"
#include "codec/cpu/generic/elimination.h"
#include "codec/cpu/generic/mapping.h"
#include "codec/cpu/generic/matches.h"
#include "codec/cpu/generic/packing.h"
#include "codec/cpu/generic/rans.h"
#include "codec/cpu/generic/sort.h"

#endif
