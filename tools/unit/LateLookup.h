// A body that is parsed at the end of the unit can see declarations that follow
// it in the text. This keeps it from using them.

#ifndef CUDA_WARP_TOOLS_UNIT_LATELOOKUP_H
#define CUDA_WARP_TOOLS_UNIT_LATELOOKUP_H

#include "clang/AST/Decl.h"

namespace cuda_warp {

/// \p Parse gives \p Function its body, and says whether that went without an
/// error. It is repeated, with what came too late hidden, until the names mean
/// what they would have meant in their place. Returns whether they do.
bool parseAsIfInPlace(clang::FunctionDecl *Function,
                      llvm::function_ref<bool()> Parse);

} // namespace cuda_warp

#endif
