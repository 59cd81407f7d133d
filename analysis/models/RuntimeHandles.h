// The driver's handles of kernels. A handle is modelled as the kernel's
// address.

#ifndef CUDA_WARP_ANALYSIS_MODELS_RUNTIMEHANDLES_H
#define CUDA_WARP_ANALYSIS_MODELS_RUNTIMEHANDLES_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// For the calls that give a handle, such as cuModuleGetFunction. A kernel that
/// is asked for by name gets an implicit declaration with that mangled name.
std::unique_ptr<CallModel>
modelOfHandleQuery(const clang::FunctionDecl *Function);

/// The kernel whose handle is in the variable or member \p Handle, if the unit
/// loads only one into it. Programs often do that once, far from any launch.
const clang::FunctionDecl *kernelKeptIn(const clang::Expr *Handle,
                                        ParsedUnit &U);

Value handleOf(Machine &M, const clang::FunctionDecl *Kernel);

} // namespace cuda_warp

#endif
