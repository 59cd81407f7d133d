// The functions of a unit that the search for kernels and launches starts from.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_ROOTS_H
#define CUDA_WARP_ANALYSIS_LAUNCH_ROOTS_H

#include "clang/AST/ASTContext.h"

namespace cuda_warp {

struct Roots {
  /// The user's kernels and host functions. All else is found through calls.
  std::vector<const clang::FunctionDecl *> Functions;
  /// What the user's globals start as. It may take the address of another.
  std::vector<const clang::Expr *> Initializers;
  /// The user's kernel templates that nothing instantiates.
  std::vector<const clang::FunctionDecl *> IdleTemplates;
};

Roots findRoots(clang::ASTContext &Context);

} // namespace cuda_warp

#endif
