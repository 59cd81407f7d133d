// Chooses the witnesses of a launch, runs them, and says what may be concluded.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_ORDERCHECK_H
#define CUDA_WARP_ANALYSIS_PIPELINE_ORDERCHECK_H

#include "analysis/launch/Launch.h"
#include "analysis/pipeline/Needs.h"
#include "analysis/pipeline/Outline.h"
#include "analysis/report/Report.h"
#include "analysis/witness/LaunchPoints.h"

namespace cuda_warp {

/// Whether a launch has anything for the hazard checks to look at.
bool mayHaveHazards(const Launch &L);

struct OrderResult {
  OrderRecord Record;
  std::optional<Finding> Found;
  /// The wait of the finding, then the sites that act on its barrier.
  std::vector<const CallPath *> Involved;

  /// The sites of the runs that ended, and whether each has kept its contract.
  llvm::DenseMap<const CallPath *, bool> Played{0};
  Needs Wanted;
};

class OrderCheck {
public:
  OrderCheck(ParsedUnit &U, LaunchPoints &Symbolic)
      : U(U), Symbolic(Symbolic), Numbered(U, /*WantsNumbers=*/true) {}

  /// \p Walk is the symbolic walk of the launch. Gives nothing for a kernel
  /// that has no order to check.
  std::optional<OrderResult> check(const Launch &L, Run &Walk);
  /// The same for races and lifetimes. \p Hangs is what check() gave. No run is
  /// made if \p HasOtherFault.
  std::optional<OrderResult>
  checkHazards(const Launch &L, Run &Walk,
               const std::optional<OrderResult> &Hangs, bool HasOtherFault);

private:
  /// Starts \p Record, and visits the ways in which the launch is reached.
  void forEachPoint(const Launch &L, Run &Walk, OrderRecord &Record,
                    llvm::function_ref<void(const LaunchPoint &)> Visit);

  ParsedUnit &U;
  LaunchPoints &Symbolic, Numbered;
};

} // namespace cuda_warp

#endif
