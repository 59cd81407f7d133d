// What the judges say of an execution, as data.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_VERDICT_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_VERDICT_H

#include "analysis/domain/Imprecision.h"
#include "analysis/domain/ThreadSet.h"

namespace cuda_warp {

/// No judge says Checked: that is for a site which they leave undecided, and
/// which keeps its contract in the runs of some witnesses.
enum class SiteStatus : uint8_t {
  Unreached,
  Proved,
  Undecided,
  Faulty,
  Checked
};

/// Where executions of one site differ, the most severe one counts.
constexpr unsigned severityOf(SiteStatus Status) {
  return Status == SiteStatus::Faulty      ? 4
         : Status == SiteStatus::Undecided ? 3
         : Status == SiteStatus::Checked   ? 2
                                           : Status == SiteStatus::Proved;
}

enum class FaultKind : uint8_t {
  WrongThreads,
  NoThread,
  MixedAllocators,
  OperandDiffers,
  CallerOutsideMask,
  MaskedLanesAbsent,
  MasksDiffer,
  AbsentLaneRead,
  SourceLaneFromX,
  PartialBarrier,
  SplitBarrier,
  BarrierCount,
  BarrierNumber,
  BarrierNumbersDiffer,
  MixedReduction,
  WaitWithoutArrival,
  ArrivalCount,
  SlotOverwritten,
  DeclaredShapeDiffers,
  PartialPrimitive,
  StatedShapeDiffers,
  LaunchBoundsExceeded,
};

/// How a contract is broken.
struct Fault {
  FaultKind Kind = FaultKind::WrongThreads;
  /// The threads that execute the instruction.
  ThreadSet Threads;
  /// The threads that the fault is about: absent, outside the mask, colliding.
  ThreadSet Offenders;
  /// For counts, masks and numbers: what was declared, and what is found.
  uint64_t Expected = 0, Actual = 0;
  BlockShape Declared;
  /// Whether Threads is only the smallest of the sets that may arrive.
  bool MoreMayArrive = false;
};

/// Why a site is undecided.
struct Doubt {
  enum Form : uint8_t {
    /// Which threads arrive depends on an unknown; Cause says of which kind.
    Threads,
    OperandMayDiffer,
    MaskUnknown,
    LanesMayMeetElsewhere,
    WarpsMayMeetElsewhere,
    ThreadsMayMeetElsewhere,
    AbsentLaneMayBeRead,
    ObjectInLocal,
    CountMayAllowSeveral,
    BarrierOperandsUnknown,
    BarrierSidesUnknown,
    ClusterRoundsUnknown,
    OtherBlocksUnknown,
    MbarrierUnknown,
    ArrivalsUnknown,
    ArrivalsUnaccounted,
    MbarrierCountUnknown,
    KernelIncomplete,
    NoLaunch,
    ShapeUnknown,
    SizeUnknown,
  } Kind = Threads;
  Imprecision Cause = Imprecision::RunTimeValue;
};

} // namespace cuda_warp

#endif
