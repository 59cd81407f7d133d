// One lockstep execution of an operation, with named operands. A Value without
// a term is an operand that the operation lacks.

#ifndef CUDA_WARP_ANALYSIS_TRACE_EVENT_H
#define CUDA_WARP_ANALYSIS_TRACE_EVENT_H

#include "analysis/isa/Operations.h"
#include "analysis/trace/Guard.h"
#include <variant>

namespace cuda_warp {

/// Whole warps, warpgroups or tiles act together.
struct Collective {
  /// The run of threads that acts as one.
  unsigned Unit = WarpSize;
  Value SameInWarp;
  /// Executions at different places can only complete each other if it is
  /// equal.
  Value Count;
};

/// Asynchronous work, which each caller starts anew.
struct Issue {
  llvm::ArrayRef<Value> Operands;
};

struct ObjectTouch {
  Value Object;
};

struct MbarrierInit {
  Value Mbarrier, Count;
};

struct MbarrierArrival {
  Value Mbarrier;
  /// For each caller.
  Value Count;
  /// Set if it goes to several blocks of the cluster.
  Value Blocks;
  /// Whether it also changes the count of later phases.
  bool Drops = false;
};

struct PhaseTest {
  Value Mbarrier;
  /// Absent when a token names the phase.
  Value Parity;
  /// The threads that find the phase complete.
  Cond Succeeds = Never;
  /// Whether a loop repeats it until it succeeds. Otherwise it is only a peek.
  bool Blocks = false;
};

/// A shuffle, vote, match, reduction, election or sync among masked lanes.
struct WarpExchange {
  Value Mask;
  /// Such as "up" or "ballot". Lanes only meet in the same mode.
  llvm::StringRef Mode;
  /// For a shuffle: the thread that each thread reads, if that is known.
  Value SourceThreads;
};

/// One of a block's sixteen hardware barriers.
struct BarrierUse {
  Value Number;
  /// Absent when the whole block takes part.
  Value Count;
  bool IsAligned = true;
};

struct ClusterBarrierUse {
  bool IsAligned = false;
};

/// A library's collective over a block that its type declares.
struct PrimitiveCall {
  BlockShape Declared;
  /// Whether threads work together in it, and none may be left out.
  bool NeedsAllThreads = true;
  /// Whether the caller says how many threads hold data.
  bool TakesCount = false;
  /// Threads that share it are one instance.
  Value Storage;
};

/// Code that is only right in a block of this shape.
struct StatedShape {
  BlockShape Shape;
};

struct SharedStore {
  Value Slot, Stored;
};

/// A value that came from an absent lane leaves the thread.
struct UndefinedUse {
  const UndefinedLanes *Lanes;
};

/// These threads are still running. It has no site.
struct Progress {
  enum Form : uint8_t {
    Work,
    /// They read what other threads may write.
    Poll,
    /// They loop until what they read changes.
    Spin,
  } Kind;
};

using EventKind =
    std::variant<Progress, Collective, Issue, ObjectTouch, MbarrierInit,
                 MbarrierArrival, PhaseTest, WarpExchange, BarrierUse,
                 ClusterBarrierUse, PrimitiveCall, StatedShape, SharedStore,
                 UndefinedUse>;

struct Event {
  const Operation *Op;
  EventKind What;
  const CallPath *Site = nullptr;
  Cond Active = Always;
  /// The threads that have left the kernel, and those that have returned from
  /// a function on the way here.
  Cond Exited = Never, Returned = Never;
  const Guard *Guards = nullptr;
  /// Not zero inside a loop whose number of iterations is unknown.
  unsigned Loop = 0;

  /// Null if the event is of another kind.
  template <typename Kind> const Kind *as() const {
    return std::get_if<Kind>(&What);
  }
  template <typename Kind> Kind *as() { return std::get_if<Kind>(&What); }

  bool marks(Progress::Form Kind) const {
    return as<Progress>() && as<Progress>()->Kind == Kind;
  }
  /// Whether its threads cannot go on until others have done something.
  bool waits() const;
  /// The operands that say which object, which work or which lanes are meant.
  llvm::SmallVector<Value, 2> subjects() const;
};

} // namespace cuda_warp

#endif
