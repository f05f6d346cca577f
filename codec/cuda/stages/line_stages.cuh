/* Template: the GPU's stages, in the order of their dependencies. */
#include "codec/cuda/stages/cells.cuh"

#include "codec/cuda/stages/difference.cuh"
#include "codec/cuda/stages/views.cuh"

#include "codec/cuda/stages/columns.cuh"
#include "codec/cuda/stages/elimination.cuh"
#include "codec/cuda/stages/matches.cuh"
#include "codec/cuda/stages/pack.cuh"
#include "codec/cuda/stages/sort.cuh"

#include "codec/cuda/stages/history.cuh"
#include "codec/cuda/stages/unpack.cuh"

#include "codec/cuda/stages/series_pack.cuh"
#include "codec/cuda/stages/series_unpack.cuh"
