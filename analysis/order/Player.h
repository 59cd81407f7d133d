// Plays a program under one schedule.
//
// Warps take turns, a step at a time. Asynchronous work ends as late as it can,
// and the lanes of a warp keep the order of its list until nothing else can
// move. Only then do lanes run ahead of those that are blocked, as independent
// thread scheduling lets them. So when the play stops, no thread could have
// gone on.

#ifndef CUDA_WARP_ANALYSIS_ORDER_PLAYER_H
#define CUDA_WARP_ANALYSIS_ORDER_PLAYER_H

#include "analysis/order/HappensBefore.h"
#include "analysis/order/HazardFinder.h"
#include "analysis/order/Mbarrier.h"
#include "analysis/order/Program.h"
#include "analysis/order/SharedMemory.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>

namespace cuda_warp {

struct Schedule {
  /// This warp takes a step only when nothing else can happen.
  std::optional<unsigned> Starved;
  /// Whether copies land at once, or the latest of those in flight first.
  bool IsEager = false, Overtakes = false;
};

/// Lanes of one warp that stand at the same step.
struct Branch {
  uint32_t Lanes;
  unsigned Next = 0;
};

/// The state of a barrier that is no mbarrier.
struct Gate {
  struct Member {
    /// The lanes that wait for the rest of their warp, and all that have joined
    /// and not passed.
    uint32_t Gathering = 0, Joined = 0;
    unsigned Round = 0;
  };
  llvm::DenseMap<unsigned, Member> Members;
  /// In threads, where a warp counts as 32; or in registers, or in columns.
  int64_t Count = 0, Arrived = 0;
  unsigned Round = 0;
};

/// A step that has been taken, or whose asynchronous part has ended.
struct Move {
  unsigned Warp, Index;
  uint32_t Lanes;
  /// The phase or round of its barrier.
  unsigned Phase;
  /// For an arrival: whether it could as well come before the last phase ends.
  bool MayBeEarly = false;
};

class Player {
public:
  explicit Player(const Program &Code, Schedule Plan = {});

  /// Asked when a warp has run out of steps. Returns whether it did anything.
  using Feeder = llvm::function_ref<bool(unsigned Warp)>;
  /// Plays until nothing can move.
  void play(Feeder Feed = {});

  bool hasEnded() const;
  /// The lanes of \p Warp that have not exited, and those with no step left.
  uint32_t liveLanes(unsigned Warp) const { return Warps[Warp].Live; }
  uint32_t idleLanes(unsigned Warp) const;
  llvm::ArrayRef<Branch> branchesOf(unsigned Warp) const {
    return Warps[Warp].Branches;
  }
  const Step &stepOf(const Move &Past) const {
    return Code.Steps[Past.Warp][Past.Index];
  }

  MbarrierState mbarrier(unsigned Index) const {
    return Index < Mbarriers.size() ? Mbarriers[Index] : MbarrierState();
  }
  const Gate &gate(unsigned Index) const { return Gates[Index]; }
  /// The threads, registers or columns that \p Index can count on.
  int64_t capacityOf(unsigned Index) const;
  bool parityOf(const Step &Wait, unsigned Warp) const;

  /// Whether the steps are ones that a run could take under this schedule: each
  /// load has found its value, and no failed peek had to succeed.
  bool isFaithful() const { return !HasMisread && Unanswered.empty(); }

  const Program &Code;
  const Schedule Plan;
  SharedMemory Memory;
  HappensBefore Order;
  /// Set if the program lists its accesses.
  HazardFinder *Hazards = nullptr;
  std::vector<Move> History;

private:
  struct WarpState {
    /// Sorted by their next step.
    llvm::SmallVector<Branch, 2> Branches;
    uint32_t Live;
    int32_t Registers;
  };

  // Player.cpp
  bool advance(unsigned Warp, unsigned Index, Feeder Feed);
  bool runAhead(unsigned Warp, Feeder Feed);
  bool playRound(Feeder Feed);
  /// Fails, and changes nothing, if the step has to wait.
  bool take(const Step &Next, Move By);

  // PlayMbarriers.cpp
  bool takeAtMbarrier(const Step &Next, Move By);
  void arrive(const Step &Arrival, unsigned Warp, uint32_t Lanes);
  void land(Move Started);
  void settle(unsigned Index);

  // PlayGates.cpp
  std::pair<unsigned, unsigned> warpsOf(const Barrier &At) const;
  void gather(unsigned Index, unsigned Warp);
  void open(unsigned Index);
  bool takeAtGate(const Step &Next, Move By);
  bool request(const Step &Next, unsigned Warp);
  void exit(unsigned Warp, uint32_t Lanes);

  std::vector<WarpState> Warps;
  /// Both have an entry for each of the program's barriers.
  std::vector<MbarrierState> Mbarriers;
  std::vector<Gate> Gates;
  std::deque<Move> InFlight;
  /// By token and warp.
  llvm::DenseMap<std::pair<uint32_t, unsigned>, unsigned> PhaseOfToken;
  /// The warps and mbarriers of peeks that were bound to succeed, and that no
  /// wait has made good.
  llvm::DenseSet<std::pair<unsigned, unsigned>> Unanswered;
  bool HasMisread = false;
};

} // namespace cuda_warp

#endif
