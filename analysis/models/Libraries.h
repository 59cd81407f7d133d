// The little that is known of libraries by name. Their bodies are followed.

#ifndef CUDA_WARP_ANALYSIS_MODELS_LIBRARIES_H
#define CUDA_WARP_ANALYSIS_MODELS_LIBRARIES_H

#include "analysis/ThreadSet.h"
#include "clang/AST/Decl.h"

namespace cuda_warp {

/// The block that \p Function is declared for, if it is a collective method of
/// a CUB block primitive.
std::optional<BlockShape> declaredBlockOf(const clang::FunctionDecl *Function);

/// Whether \p Function is a host entry of Thrust's or CUB's device-wide
/// algorithms. They launch their own kernels with their own shapes, so there is
/// nothing for a user to get wrong, and they are not followed.
bool isLibraryAlgorithm(const clang::FunctionDecl *Function);

/// Whether \p D is the user's to change: it is neither in a system
/// header nor part of a well-known CUDA library.
bool isUserCode(const clang::Decl *D);

} // namespace cuda_warp

#endif
