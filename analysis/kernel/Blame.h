// Which check owns a fault, and which guard is to blame for it.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_BLAME_H
#define CUDA_WARP_ANALYSIS_KERNEL_BLAME_H

#include "analysis/contracts/Verdict.h"
#include "analysis/domain/Terms.h"
#include "analysis/report/Report.h"
#include "analysis/trace/Event.h"

namespace cuda_warp {

using GuardList = llvm::SmallVector<const Guard *, 2>;

/// A fault with its evidence, which lives as long as the runs that found it.
struct Violation {
  CheckKind Check;
  const CallPath *Site;
  const Operation *Op;
  Fault What;
  const CallPath *Related = nullptr;
  /// The guards that select the wrong threads, the main one first.
  GuardList Guards;
  /// Set if reading threadIdx.x as the linear id cures it.
  bool IsCuredByLinearId = false;
  /// All the guards on the way that tell threads apart, the innermost first.
  GuardList Selecting;
};

/// The check for a contract, where an x-only index is not the cause.
CheckKind ownerOf(Contract Rule, FaultKind Kind);
/// Whether the fault lies in who arrives, and not in an operand.
bool isAboutThreads(FaultKind Kind);

GuardList selectingGuardsOf(const Event &E, Terms &T);
/// The one of \p Selecting to blame, if any.
GuardList mainGuardAmong(const GuardList &Selecting, Terms &T);
/// For a run that reads x as the linear id: the guards which that changes, the
/// main one first.
GuardList misreadGuardsOf(const Event &E);

} // namespace cuda_warp

#endif
