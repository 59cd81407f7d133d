// Tells the code that the user can change from that of libraries.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_USERCODE_H
#define CUDA_WARP_ANALYSIS_SOURCE_USERCODE_H

#include "clang/AST/DeclBase.h"

namespace cuda_warp {

/// Whether \p D is neither in a system header nor part of a well-known CUDA
/// library.
bool isUserCode(const clang::Decl *D);
bool isInSystemHeader(const clang::Decl *D);

} // namespace cuda_warp

#endif
