// Host functions whose result a witness may choose: options and block sizes.

#ifndef CUDA_WARP_ANALYSIS_MODELS_HOSTCHOICES_H
#define CUDA_WARP_ANALYSIS_MODELS_HOSTCHOICES_H

#include "analysis/interp/Models.h"

namespace cuda_warp {

std::unique_ptr<CallModel>
modelOfHostChoice(const clang::FunctionDecl *Function);

} // namespace cuda_warp

#endif
