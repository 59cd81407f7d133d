// What is known of the order of a kernel, as data.

#ifndef CUDA_WARP_ANALYSIS_REPORT_ORDER_H
#define CUDA_WARP_ANALYSIS_REPORT_ORDER_H

#include "analysis/order/Hang.h"
#include "analysis/order/Hazard.h"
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
  /// The rest are about races.
  OtherFault,
  AccessDependsOnData,
  AccessOutOfBounds,
  AccessUnseen,
  RaceOnGuesses,
  RaceBesideSpin,
  RaceBesideUnseenCode,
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

/// One side of a hazard, in the source.
struct PlacedAccess {
  Accessor Who;
  /// In the user's code, and the kernel's call that leads there.
  clang::SourceLocation Loc, Call;
};

struct PlacedHazard {
  Hazard What;
  PlacedAccess At;
  std::optional<PlacedAccess> Earlier;
  /// Such as "tile[3][5]", or the variable alone and the bytes into it.
  std::string Element;
  std::optional<uint32_t> ByteInElement;
  bool HasSeveralBlocks = false;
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
  /// Whether it is about races and lifetimes, and not about hangs.
  bool IsAboutRaces = false;
  /// Whether the accesses of a long loop were followed for its first rounds
  /// only.
  bool SkipsRounds = false;
};

} // namespace cuda_warp

#endif
