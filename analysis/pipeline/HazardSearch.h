// Runs a launch with its accesses watched, and says what may be concluded.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_HAZARDSEARCH_H
#define CUDA_WARP_ANALYSIS_PIPELINE_HAZARDSEARCH_H

#include "analysis/pipeline/Trials.h"

namespace cuda_warp {

class HazardSearch : Trials {
public:
  /// \p Known is what the search for hangs has needed. If that has found one,
  /// \p MayHang is set, and a run that hangs is no sign of a bad witness.
  HazardSearch(ParsedUnit &U, const Launch &L, const Outline &Sketch,
               LaunchPoints &Points, OrderRecord &Record, const Needs &Known,
               bool MayHang)
      : Trials(U, L, Sketch, Points, Record), MayHang(MayHang) {
    Wanted = Known;
  }

  void check(const LaunchPoint &Point);

  std::optional<Finding> Found;
  /// Whether a run has left a conflict open.
  bool IsSuspect = false;

private:
  /// At most one of the two is set. A run that is not valid says nothing.
  struct Outcome {
    const Hazard *Fault = nullptr;
    std::optional<OrderDoubt> Doubt;
    clang::SourceLocation DoubtLoc;
    bool IsValid = true;
  };

  bool isOver() const {
    return Found ||
           Steps > (Record.Witnesses || IsSuspect ? SpareSteps
                                                  : U.Options.StepBudget);
  }
  /// The first of \p Suspects that does harm. If that cannot be told, the run
  /// is left with a doubt.
  const Hazard *firstHarmful(ClusterRun &Made,
                             llvm::ArrayRef<const Hazard *> Suspects);
  Outcome judge(ClusterRun &Made);
  bool restsOnLargeSizes(const Family &Kind, const Trial &Faulty,
                         const Hazard &Fault);
  void climb(const Family &Kind);
  void probeLeaks(const LaunchPoint &Point);
  void report(const Family &Kind, const ClusterRun &Made, const Hazard &Fault);
  std::optional<Fix> repair(const ClusterRun &Made, const Hazard &Fault);

  bool MayHang;
};

} // namespace cuda_warp

#endif
