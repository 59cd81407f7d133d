// What is known of the order of a kernel, as data.

#ifndef CUDA_WARP_ANALYSIS_REPORT_ORDER_H
#define CUDA_WARP_ANALYSIS_REPORT_ORDER_H

#include "analysis/order/Hang.h"
#include "clang/Basic/SourceLocation.h"
#include <string>

namespace cuda_warp {

enum class OrderStatus : uint8_t { Checked, Undecided, Faulty };

/// Why the order of a kernel is undecided.
enum class OrderDoubt : uint8_t {
  NoLaunch,
  ShapeUnknown,
  ClusterUnknown,
  NoWitness,
  KernelIncomplete,
  ValueUnknown,
  StepBudget,
  Polls,
  RolesEntangled,
  /// These three say why a run that hung is not reported.
  HangOnGuesses,
  HangBesideSpin,
  HangBesideUnseenCode,
};

/// Threads of one block, at one place in the source.
struct PlacedParty {
  /// Its rank in the cluster.
  unsigned Block = 0;
  ThreadSet Threads;
  clang::SourceLocation Loc;
};

/// An mbarrier is a variable or a member, or lies some bytes into an array.
struct BarrierName {
  Barrier At;
  std::string Variable;
  uint32_t Offset = 0;
};

struct BlockedWait {
  PlacedParty Waiters;
  BarrierName Name;
  Shortfall Lack;
  std::optional<PlacedParty> NextSupplier, LastSupplier;
  clang::SourceLocation Init;
};

struct TimelineEntry {
  PlacedParty Actors;
  Step::Form Kind;
  BarrierName Name;
  unsigned Phase;
};

struct Deadlock {
  /// The likeliest cause comes first.
  std::vector<BlockedWait> Waits;
  std::vector<TimelineEntry> Timeline;
  /// Whether several blocks were played, so that they need telling apart.
  bool HasSeveralBlocks = false;
  /// Whether the blocked threads were followed to their end, so that a supplier
  /// who was not found does not exist.
  bool SeesAllSuppliers = false;
  std::optional<PlacedParty> Laggards;
  bool NeedsFastCopies = false;
  /// The input of the next smaller witness, if it ends.
  std::vector<std::pair<std::string, int64_t>> EndsFor;
};

/// The order of a kernel under one launch. A run that finds nothing has checked
/// it for those witnesses, and proved nothing.
struct OrderRecord {
  std::string Kernel;
  /// Tells apart the instantiations of a template.
  std::string MangledName;
  clang::SourceLocation Loc;
  std::optional<BlockShape> Shape;
  bool HasMbarriers = false;

  OrderStatus Status = OrderStatus::Undecided;
  OrderDoubt Reason = OrderDoubt::NoLaunch;
  /// Where the run could not go on.
  clang::SourceLocation ReasonLoc;
  unsigned Witnesses = 0, ClusterSize = 1;
  /// Whether copies of unknown size were taken to bring what was announced.
  bool AssumesBytes = false;
};

} // namespace cuda_warp

#endif
