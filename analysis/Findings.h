// Turns the violations of all launches into warnings, one for each fault.

#ifndef CUDA_WARP_ANALYSIS_FINDINGS_H
#define CUDA_WARP_ANALYSIS_FINDINGS_H

#include "analysis/fix/Verifier.h"
#include "analysis/kernel/Causes.h"
#include "analysis/witness/RaggedEdges.h"

namespace cuda_warp {

class FindingSet {
public:
  explicit FindingSet(ParsedUnit &U) : Fixes(U) {}

  /// Takes every examination with a known shape, also one without violations: a
  /// fix has to hold there too.
  void add(const Launch &L, const Examination &Exam,
           llvm::ArrayRef<const Violation *> Violations);
  void add(const Launch &L, BlockShape Shape, const RaggedFault &Ragged);
  /// For a fault of a launch itself.
  void add(Finding Found);
  /// Each with its fix if that has been proved.
  std::vector<Finding> finish();

private:
  struct Draft {
    Finding What;
    /// The guard, or else the call, that is at fault.
    clang::SourceLocation Cause;
    Verifier::Candidate Repair{.IsRejected = true};
    bool IsSuperseded = false;
  };

  Draft *findSame(const Finding &Found, clang::SourceLocation Cause);

  Verifier Fixes;
  Causes OtherPlaces;
  std::deque<Draft> Drafts;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<Draft *, 1>> ByCause;
};

} // namespace cuda_warp

#endif
