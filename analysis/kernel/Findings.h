// Turns the breaches of all launches into warnings, one for each fault.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_FINDINGS_H
#define CUDA_WARP_ANALYSIS_KERNEL_FINDINGS_H

#include "analysis/fix/Verifier.h"

namespace cuda_warp {

class FindingSet {
public:
  explicit FindingSet(Unit &U) : Fixes(U) {}

  /// Takes every examination with a known shape, also one without breaches: a
  /// fix has to hold there too.
  void add(const Launch &L, const Examination &Exam,
           llvm::ArrayRef<const Breach *> Breaches);
  /// Each with its fix if that has been proved.
  std::vector<Finding> finish();

private:
  struct Draft {
    Finding What;
    /// The guard, or else the call, that is at fault.
    clang::SourceLocation Cause;
    std::optional<Rewrite> Change;
    std::vector<Verifier::Place> Places;
  };

  Draft *findSame(const Finding &Found, clang::SourceLocation Cause);

  Verifier Fixes;
  std::deque<Draft> Drafts;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<Draft *, 1>> ByCause;
};

} // namespace cuda_warp

#endif
