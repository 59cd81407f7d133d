// The little that is known of libraries by name. Their bodies are followed.

#ifndef CUDA_WARP_ANALYSIS_MODELS_LIBRARIES_H
#define CUDA_WARP_ANALYSIS_MODELS_LIBRARIES_H

#include "analysis/interp/Models.h"

namespace cuda_warp {

/// Null for most functions.
std::unique_ptr<CallModel>
modelOfLibraryFunction(const clang::FunctionDecl *Function);

} // namespace cuda_warp

#endif
