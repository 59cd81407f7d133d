// Evaluates a fix under every launch that it affects, before it is offered.

#ifndef CUDA_WARP_ANALYSIS_FIX_VERIFIER_H
#define CUDA_WARP_ANALYSIS_FIX_VERIFIER_H

#include "analysis/fix/Rewriter.h"

namespace cuda_warp {

class Verifier {
public:
  /// A site under a launch that remember() has numbered.
  using Place = std::pair<size_t, const CallPath *>;

  struct Candidate {
    Rewrite Change;
    /// The faults that it is for; the first is the one that the warning shows.
    std::vector<Place> Cures;
    bool IsRejected = false;
  };

  explicit Verifier(ParsedUnit &U) : U(U) {}

  /// Keeps what a fix must not make worse. \p L has to outlive the verifier.
  size_t remember(const Launch &L, const Examination &Exam);
  /// Rejects each fix that leaves one of its faults, or harms another site. In
  /// the others it completes Change.Text.
  void verify(llvm::ArrayRef<Candidate *> All);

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

  using Standings = llvm::DenseMap<const CallPath *, Standing>;

  static Standings standingsOf(const Examination &Exam);
  static bool isHarmed(const Standings &Before, const Standings &After);
  llvm::ArrayRef<const FunctionInfo *>
  kernelsAround(const clang::FunctionDecl *Edited);
  /// Evaluates launch \p Index with all of \p Group applied.
  void tryTogether(size_t Index, std::vector<Candidate *> Group,
                   unsigned &TrialsLeft);

  ParsedUnit &U;
  std::vector<Baseline> Baselines;
  llvm::DenseMap<const FunctionInfo *, llvm::SmallVector<size_t, 1>> ByKernel;
  /// All instantiations of a function are written at one place.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallVector<const FunctionInfo *, 1>>
      ByPlace;
  std::map<const clang::FunctionDecl *,
           llvm::SmallVector<const FunctionInfo *, 1>>
      Around;
};

} // namespace cuda_warp

#endif
