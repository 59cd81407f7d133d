// Visits the code as it is written, without recursion.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_WALK_H
#define CUDA_WARP_ANALYSIS_SOURCE_WALK_H

#include "clang/AST/Expr.h"

namespace cuda_warp {

/// Visits \p Root and all below it, except below a node that \p Visit rejects.
void walk(const clang::Stmt *Root,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);
/// Whether \p Test holds for an expression inside \p Root.
bool anyPartOf(const clang::Stmt *Root,
               llvm::function_ref<bool(const clang::Expr *)> Test);

} // namespace cuda_warp

#endif
