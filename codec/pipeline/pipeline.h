/* The steps that both engines share. An engine includes this after its own stages. */
#ifndef LCZ_CODEC_PIPELINE_PIPELINE_H
#define LCZ_CODEC_PIPELINE_PIPELINE_H

#include "codec/pipeline/tiles.h"

#define LCZ_TEMPLATE "codec/pipeline/steps.h"
#include "codec/pipeline/each_width.h"

#include "codec/pipeline/chunk_decode.h"
#include "codec/pipeline/chunk_encode.h"

#endif
