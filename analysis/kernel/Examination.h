// Evaluates one kernel with one shape, and tells whose fault each fault is.
//
// A block that is not flat is evaluated a second time with threadIdx.x read as
// the block-linear id. What that cures belongs to cuda-warp-linear.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_EXAMINATION_H
#define CUDA_WARP_ANALYSIS_KERNEL_EXAMINATION_H

#include "analysis/contracts/Judge.h"
#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// One evaluation, and the verdicts on it.
struct Run {
  Run(Unit &U, const Launch &L, Scenario Setting);

  Machine M;
  SiteVerdicts Sites;
};

/// A fault with its evidence, which lives as long as the examination.
struct Breach {
  CheckKind Check;
  const CallPath *Site;
  const Operation *Op;
  Fault What;
  const CallPath *Related = nullptr;
  /// The guards that select the wrong threads, the main one first.
  llvm::SmallVector<const Guard *, 2> Guards;
  /// The execution in the run that reads threadIdx.x as the linear id.
  const Event *AsLinear = nullptr;
};

class Examination {
public:
  Examination(Unit &U, const Launch &L, BlockShape Shape,
              std::vector<Replacement> Replacements = {});

  const Run &real() const { return *Real; }
  /// Only there if a breach belongs to cuda-warp-linear.
  const Run &linear() const { return *Linear; }
  llvm::ArrayRef<Breach> breaches() const { return Breaches; }
  bool isFaulty(const CallPath *Site) const;

private:
  void evaluate();
  bool needsLinearRun() const;
  void classify(const CallPath *Site, const SiteVerdict &Faulty);
  void findLinearOnlyFaults();
  void findExcludedOperations();

  Unit &U;
  const Launch &L;
  Scenario Setting;
  std::unique_ptr<Run> Real, Linear;
  /// The operations that name their threads and could run, but do not.
  OperationSet Missing = 0;
  std::vector<Breach> Breaches;
};

} // namespace cuda_warp

#endif
