// Evaluates one kernel with one shape, and tells whose fault each fault is.
//
// A block that is not flat is evaluated a second time with threadIdx.x read as
// the block-linear id. What that cures belongs to cuda-warp-linear.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_EXAMINATION_H
#define CUDA_WARP_ANALYSIS_KERNEL_EXAMINATION_H

#include "analysis/kernel/Blame.h"
#include "analysis/kernel/Run.h"

namespace cuda_warp {

class Examination {
public:
  Examination(ParsedUnit &U, const Launch &L, BlockShape Shape,
              llvm::ArrayRef<Replacement> Replacements = {});

  const Run &real() const { return *Real; }
  Run &real() { return *Real; }
  /// Only there if a violation belongs to cuda-warp-linear.
  const Run &linear() const { return *Linear; }
  llvm::ArrayRef<Violation> violations() const { return Violations; }
  bool isFaulty(const CallPath *Site) const { return Faulty.contains(Site); }

private:
  void add(Violation Found);
  void evaluate();
  bool needsLinearRun() const;
  void classify(const CallPath *Site, const SiteVerdict &Judged);
  void findLinearOnlyFaults();
  void findExcludedOperations();

  ParsedUnit &U;
  const Launch &L;
  Scenario Setting;
  llvm::ArrayRef<Replacement> Replacements;
  std::unique_ptr<Run> Real, Linear;
  /// The operations that name their threads and could run, but do not.
  OperationSet Missing;
  std::vector<Violation> Violations;
  llvm::DenseSet<const CallPath *> Faulty;
};

} // namespace cuda_warp

#endif
