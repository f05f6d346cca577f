/* Template: the GPU's own ways through a whole field. */
#include "codec/cuda/stages/field_slicing.cuh"

#include "codec/cuda/stages/field_unslicing.cuh"
