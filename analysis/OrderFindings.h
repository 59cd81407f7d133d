// Runs the checks of order on a launch, and decides which of them reports a
// fault that several have seen.

#ifndef CUDA_WARP_ANALYSIS_ORDERFINDINGS_H
#define CUDA_WARP_ANALYSIS_ORDERFINDINGS_H

#include "analysis/Findings.h"
#include "analysis/pipeline/OrderCheck.h"

namespace cuda_warp {

class OrderFindings {
public:
  OrderFindings(ParsedUnit &U, LaunchPoints &Points, FindingSet &Findings,
                Report &Result)
      : U(U), Order(U, Points), Findings(Findings), Result(Result) {}

  /// Gives the sites that witnesses have checked. \p Reported holds the faults
  /// that the judges have found, and gets a count that a hang shows to be
  /// wrong. Where the block is only assumed, a fault has to show in \p
  /// OtherBlocks too.
  llvm::DenseMap<const CallPath *, bool>
  check(const Launch &L, Run &Walk,
        llvm::SmallVectorImpl<const Violation *> &Reported,
        llvm::ArrayRef<BlockShape> OtherBlocks = {});
  /// Set for a kernel that is run in several ways, of which a fix is tried in
  /// one.
  bool HasOtherLaunches = false;

private:
  std::optional<OrderResult> checkHazardsInAnyBlock(const Launch &L);
  void doubtBlock(std::optional<OrderResult> &Played, const Launch &L,
                  const Run &Walk, llvm::ArrayRef<BlockShape> OtherBlocks);
  void note(const Launch &L, OrderResult &Played, bool IsExplained);
  /// Reports a hang as the fault of a count, if that is what it is.
  const Violation *blameCount(const Launch &L, Run &Walk, const Finding &Hang,
                              const CallPath *Supplier);

  ParsedUnit &U;
  OrderCheck Order;
  FindingSet &Findings;
  Report &Result;
  std::deque<Violation> Miscounts;
  /// One slip may show at another place in each launch of a kernel. Its hangs
  /// and its races count apart.
  std::set<std::pair<clang::SourceLocation, bool>> FaultyKernels;
};

} // namespace cuda_warp

#endif
