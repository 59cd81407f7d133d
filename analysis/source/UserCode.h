// Tells the code that the user can change from that of libraries.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_USERCODE_H
#define CUDA_WARP_ANALYSIS_SOURCE_USERCODE_H

#include "clang/AST/Decl.h"

namespace cuda_warp {

/// Whether \p D is neither in a system header nor part of a well-known CUDA
/// library.
bool isUserCode(const clang::Decl *D);
bool isInSystemHeader(const clang::Decl *D);
/// Where the user's code instantiates a library's \p Function, if it does.
clang::SourceLocation userInstantiationOf(const clang::FunctionDecl *Function);

} // namespace cuda_warp

#endif
