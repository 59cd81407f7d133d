// The tests in a kernel that compare a thread's position with a size.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_BOUNDS_H
#define CUDA_WARP_ANALYSIS_WITNESS_BOUNDS_H

#include "analysis/kernel/Run.h"
#include "analysis/witness/ArgumentPart.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_warp {

/// The undecided sites that stand under such a test.
llvm::SmallSetVector<const CallPath *, 8> sitesUnderBounds(Run &Symbolic);

/// What a witness has to give numbers to.
struct KernelBounds {
  /// \p Open is a run in which no argument is known.
  KernelBounds(Run &Open, const clang::FunctionDecl *Kernel);

  llvm::DenseSet<const clang::Expr *> Conditions;
  /// The arguments that decide who runs what, or what the kernel asserts.
  std::vector<ArgumentPart> Parts;
  /// The numbers that they are tested against.
  std::vector<int64_t> Constants;
};

} // namespace cuda_warp

#endif
