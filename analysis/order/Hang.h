// Why a play has stopped before its end.

#ifndef CUDA_WARP_ANALYSIS_ORDER_HANG_H
#define CUDA_WARP_ANALYSIS_ORDER_HANG_H

#include "analysis/order/Mbarrier.h"
#include "analysis/order/Program.h"

namespace cuda_warp {

class Player;

/// Threads of one block, at one instruction.
struct Party {
  unsigned Block = 0;
  ThreadSet Threads;
  const CallPath *Site = nullptr;
};

/// What a wait that cannot end is waiting for.
struct Shortfall {
  Barrier At;
  /// For an mbarrier.
  MbarrierState State;
  /// For the rest: threads, registers or columns, needed and at hand.
  int64_t Needed = 0, Present = 0;
};

struct Stall {
  Party Waiters;
  Shortfall Lack;
  /// Who would supply the barrier next if they were not blocked, and who did
  /// last.
  std::optional<Party> NextSupplier, LastSupplier;
  const CallPath *Init = nullptr;
};

/// A step on the way to the hang, taken by any number of warps.
struct Milestone {
  Party Actors;
  Step::Form Kind;
  Barrier At;
  unsigned Phase;
};

struct Hang {
  /// The likeliest cause comes first.
  std::vector<Stall> Stalls;
  /// The last steps at the barriers of the stalls.
  std::vector<Milestone> Timeline;
  /// Every site that has acted on the first stall's barrier.
  std::vector<const CallPath *> Suppliers;
  /// Set if it needs these threads to be slow.
  std::optional<Party> Laggards;

  bool NeedsFastCopies = false;
};

/// \p Stopped has threads that are blocked.
Hang diagnose(const Player &Stopped);

/// Plays the program of \p Ended, which ran to its end, under the schedules
/// that its clocks do not rule out.
std::optional<Hang> hangUnderOtherSchedule(const Player &Ended);

} // namespace cuda_warp

#endif
