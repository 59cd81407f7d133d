// The runtime's functions that launch a kernel.

#ifndef CUDA_WARP_ANALYSIS_MODELS_RUNTIMELAUNCHES_H
#define CUDA_WARP_ANALYSIS_MODELS_RUNTIMELAUNCHES_H

#include "analysis/interp/Models.h"

namespace cuda_warp {

/// Null if \p Function is none of those.
std::unique_ptr<CallModel> modelOfLaunch(const clang::FunctionDecl *Function);

} // namespace cuda_warp

#endif
