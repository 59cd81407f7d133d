// Evaluates a fix under every launch that it affects, before it is offered.

#ifndef CUDA_WARP_ANALYSIS_FIX_VERIFIER_H
#define CUDA_WARP_ANALYSIS_FIX_VERIFIER_H

#include "analysis/fix/Rewriter.h"

namespace cuda_warp {

class Verifier {
public:
  /// A site under a launch that remember() has numbered.
  using Place = std::pair<size_t, const CallPath *>;

  explicit Verifier(Unit &U) : U(U) {}

  /// Keeps what a fix must not make worse. \p L has to outlive the verifier.
  size_t remember(const Launch &L, const Examination &Exam);
  /// Gives the fix if it cures all of \p Cured and harms no other site.
  std::optional<Fix> verify(const Rewrite &Change, llvm::ArrayRef<Place> Cured);

private:
  struct Standing {
    SiteStatus Status;
    Contract Rule;
    unsigned Objects;
  };
  struct Baseline {
    const Launch *What;
    BlockShape Shape;
    llvm::DenseMap<const CallPath *, Standing> Sites;
  };

  static llvm::DenseMap<const CallPath *, Standing>
  standingsOf(const Examination &Exam);
  llvm::SetVector<const FunctionInfo *> kernelsAround(const Rewrite &Change);

  Unit &U;
  std::vector<Baseline> Baselines;
  llvm::DenseMap<const FunctionInfo *, llvm::SmallVector<size_t, 1>> ByKernel;
  /// All instantiations of a function are written at one place.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallVector<const FunctionInfo *, 1>>
      ByPlace;
};

} // namespace cuda_warp

#endif
