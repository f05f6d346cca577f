/* All stages for the CPU, with the shared steps on top of them. */
#ifndef LCZ_CODEC_HOST_STAGES_H
#define LCZ_CODEC_HOST_STAGES_H

#include "codec/host/team.h"

#include "codec/host/lane_moves.h"
#include "codec/host/pieces.h"
#include "codec/pipeline/bitmap.h"
#include "codec/pipeline/frequencies.h"
#include "codec/pipeline/levels.h"
#include "codec/pipeline/view.h"

#define LCZ_TEMPLATE "codec/pipeline/word.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/elements.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/lane_order.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/difference.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/elimination.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/sort.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/planes.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/packing.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/host/unpacking.h"
#include "codec/pipeline/each_width.h"

#include "codec/host/rans.h"

#include "codec/pipeline/pipeline.h"

#include "codec/planner/planner.h"
#include "codec/planner/survey.h"

#endif
