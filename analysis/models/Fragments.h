// The built-ins behind `nvcuda::wmma`, for a run that watches accesses.

#ifndef CUDA_WARP_ANALYSIS_MODELS_FRAGMENTS_H
#define CUDA_WARP_ANALYSIS_MODELS_FRAGMENTS_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

Value watchFragment(Machine &M, const Call &C, CallEvaluator &Evaluator);

} // namespace cuda_warp

#endif
