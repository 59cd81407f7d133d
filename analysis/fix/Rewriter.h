// Chooses the expressions that a fix replaces with block-linear indices.

#ifndef CUDA_WARP_ANALYSIS_FIX_REWRITER_H
#define CUDA_WARP_ANALYSIS_FIX_REWRITER_H

#include "analysis/kernel/Examination.h"

namespace cuda_warp {

/// A fix that has not been evaluated yet.
struct Rewrite {
  Fix Text;
  /// The same change, as the evaluator takes it.
  std::vector<Replacement> Replacements;
  llvm::SmallVector<const clang::FunctionDecl *, 1> EditedFunctions;
};

/// Gives a rewrite for each of \p Groups, the violations that share one
/// warning. One gets none if the x-only index cannot be reached without editing
/// a macro or a library.
std::vector<std::optional<Rewrite>>
planRewrites(const Examination &Exam,
             llvm::ArrayRef<llvm::SmallVector<const Violation *, 2>> Groups);

} // namespace cuda_warp

#endif
