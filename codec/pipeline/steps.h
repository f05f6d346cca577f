/* Template: the steps that both engines share, in the order of their dependencies. */
#include "codec/pipeline/batch.h"
#include "codec/pipeline/filter.h"
#include "codec/pipeline/filter_fit.h"
#include "codec/pipeline/map.h"
#include "codec/pipeline/predictor.h"

#include "codec/pipeline/series_decode.h"
#include "codec/pipeline/series_encode.h"

#include "codec/pipeline/grid.h"
#include "codec/pipeline/histogram.h"

#include "codec/pipeline/dictionary.h"
#include "codec/pipeline/mapping.h"

#include "codec/pipeline/match.h"

#include "codec/pipeline/field_front.h"
#include "codec/pipeline/field_undo.h"

#include "codec/pipeline/field_encode.h"

/* An engine's own versions of steps that work on a whole field. */
#ifdef TEAM_FIELD_STAGES
#include TEAM_FIELD_STAGES
#endif

#include "codec/pipeline/field_decode.h"
#include "codec/pipeline/lean_encode.h"
