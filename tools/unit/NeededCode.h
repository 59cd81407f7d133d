// Finds the functions and variables that the user's code can get to.

#ifndef CUDA_WARP_TOOLS_UNIT_NEEDEDCODE_H
#define CUDA_WARP_TOOLS_UNIT_NEEDEDCODE_H

#include "clang/AST/ASTContext.h"

namespace cuda_warp {

/// Calls \p Define for each, and then reads its definition for more. Starts
/// where the analysis does, and follows all that the analysis could.
void forEachNeeded(clang::ASTContext &Context,
                   llvm::function_ref<void(clang::ValueDecl *)> Define);

} // namespace cuda_warp

#endif
