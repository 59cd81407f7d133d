// The compiler's and the toolkit's functions, which are known by name.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INTRINSICS_H
#define CUDA_WARP_ANALYSIS_MODELS_INTRINSICS_H

#include "analysis/interp/Models.h"

namespace cuda_warp {

/// Null if \p Function is none of those.
std::unique_ptr<CallModel>
modelOfIntrinsic(const clang::FunctionDecl *Function);
/// For a function that writes only through its arguments, keeps no address, and
/// reaches no operation.
std::unique_ptr<CallModel> modelOfComputation();

} // namespace cuda_warp

#endif
