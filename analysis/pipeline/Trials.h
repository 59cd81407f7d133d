// Runs one launch on witnesses, and keeps what the runs have needed.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_TRIALS_H
#define CUDA_WARP_ANALYSIS_PIPELINE_TRIALS_H

#include "analysis/pipeline/ClusterRun.h"
#include "analysis/witness/LaunchPoints.h"

namespace cuda_warp {

/// The first suits a count of tiles, and the others a size in elements.
constexpr int64_t RoundSizes[] = {12, 384, 3'072};
/// Stands in for the first where a tensor map wants rows of 16 bytes.
constexpr int64_t AlignedSize = 16;
/// Once a launch has been checked, more witnesses are tried while they are
/// cheap.
constexpr uint64_t SpareSteps = 400'000;

/// Witnesses that differ only in their size.
struct Family {
  const LaunchPoint *Point;
  std::optional<KnownArgument> Mode;
  bool GuessesZero = false, RunsLastCluster = false, HasFewBatches = false;
};

struct Trial {
  LaunchInput Input;
  std::unique_ptr<ClusterRun> Run;

  bool hangs() const { return Run->Stuck.has_value(); }
  bool ends() const { return !Run->Stuck && !Run->Doubt; }
};

class Trials {
public:
  Trials(ParsedUnit &U, const Launch &L, const Outline &Sketch,
         LaunchPoints &Points, OrderRecord &Record)
      : U(U), L(L), Sketch(Sketch), Points(Points), Record(Record) {}

protected:
  /// The launch itself, then its other modes, its data as zeros, and its last
  /// cluster.
  void forEachFamily(const LaunchPoint &Point,
                     llvm::function_ref<void(const Family &)> Visit);
  /// Null if there is no such witness, or it has been run before.
  std::unique_ptr<Trial> run(const Family &Kind, int64_t Size,
                             uint64_t StepLimit);
  /// Runs \p Setup until it lacks nothing that another attempt could have.
  std::unique_ptr<ClusterRun> attempt(const RunSetup &Setup);
  /// Only the first doubt is kept.
  void doubt(OrderDoubt Why, clang::SourceLocation Loc = {});

  ParsedUnit &U;
  const Launch &L;
  const Outline &Sketch;
  LaunchPoints &Points;
  OrderRecord &Record;
  Needs Wanted;
  uint64_t Steps = 0;

private:
  std::set<
      std::tuple<std::vector<KnownArgument>, Extents3, int64_t, bool, bool>>
      Tried;
};

/// The input of \p Made, for a reader.
WitnessInput witnessOf(const ClusterRun &Made);

} // namespace cuda_warp

#endif
