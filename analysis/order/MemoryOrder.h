// Which accesses happen before which.
//
// Each warp has a vector clock, with an entry for every agent of every warp and
// for the deliveries to each mbarrier. Barriers pass clocks on. Between warps,
// a lane that arrives or waits speaks for its warp, as real pipelines assume.
// Within a warp, lanes are ordered only where they meet.

#ifndef CUDA_WARP_ANALYSIS_ORDER_MEMORYORDER_H
#define CUDA_WARP_ANALYSIS_ORDER_MEMORYORDER_H

#include "analysis/order/Program.h"
#include <array>
#include <deque>
#include <memory>

namespace cuda_warp {

/// A point in the work of one agent.
struct Epoch {
  uint32_t Agent = 0, Time = 0;
};

class VectorClock {
public:
  bool has(Epoch Past) const { return timeOf(Seen, Past.Agent) >= Past.Time; }
  /// Whether a proxy fence lies between.
  bool hasFenced(Epoch Past) const {
    return timeOf(Fenced, Past.Agent) >= Past.Time;
  }
  uint32_t timeOf(uint32_t Agent) const { return timeOf(Seen, Agent); }
  void learn(Epoch Past);
  void join(const VectorClock &Other);
  void fence() { Fenced = Seen; }

private:
  static uint32_t timeOf(const std::vector<uint32_t> &Times, uint32_t Agent) {
    return Agent < Times.size() ? Times[Agent] : 0;
  }

  std::vector<uint32_t> Seen, Fenced;
};

class MemoryOrder {
public:
  explicit MemoryOrder(const Program &Code);

  /// The epoch of a new access by \p Warp.
  Epoch begin(unsigned Warp, const Access &New);
  const VectorClock &clockOf(unsigned Warp) const { return Warps[Warp].Clock; }
  /// Rises with each step that orders the warp against others.
  unsigned generationOf(unsigned Warp) const { return Warps[Warp].Generation; }
  /// The lanes of \p Warp whose accesses at \p Time come before \p Lane's next.
  uint32_t lanesBefore(unsigned Warp, unsigned Lane, uint32_t Time) const;
  /// Whether lanes have met at different places, which a list cannot order.
  bool meetsApart(unsigned Warp) const { return Warps[Warp].MeetsApart; }
  bool hasWaitedForStores(unsigned Warp) const {
    return Warps[Warp].HasWaitedForStores;
  }
  /// Whether \p Warp has heard from any warp of \p Block.
  bool hasHeardFrom(unsigned Warp, unsigned Block) const;

  /// For a step that orders accesses and waits for no other warp.
  void take(const Step &Next, unsigned Warp, uint32_t LiveLanes);
  void arrive(unsigned Warp, unsigned Barrier);
  void complete(unsigned Barrier);
  void pass(unsigned Warp, uint32_t Lanes, unsigned Barrier);
  /// Work lands in the order of its start.
  void start(const Step &Work, unsigned Warp);
  void land(const Step &Work);

private:
  static constexpr unsigned Queues = unsigned(Agent::Delivery);
  using LaneTimes = std::array<uint32_t, WarpSize>;

  struct WarpState {
    VectorClock Clock;
    /// For each agent: how much it has begun, and where its groups end.
    std::array<uint32_t, Queues> Begun{};
    std::array<llvm::SmallVector<uint32_t, 0>, Queues> Groups;
    /// What each lane knows of all lanes, and of each one.
    LaneTimes OfAll{};
    std::vector<LaneTimes> OfEach;
    unsigned Generation = 0;
    bool MeetsApart = false, HasWaitedForStores = false;
  };
  struct BarrierState {
    /// What the arrivals knew, up to now and up to the end of the last phase.
    VectorClock Open, Last;
    uint32_t Deliveries = 0;
  };

  BarrierState &stateOf(unsigned Barrier);
  Epoch latest(unsigned Warp, Agent By, unsigned Barrier);
  static void meet(WarpState &Own, uint32_t Lanes, uint32_t LiveLanes);

  const Program &Code;
  std::vector<WarpState> Warps;
  std::vector<BarrierState> Barriers;
  std::deque<Epoch> InFlight;
};

} // namespace cuda_warp

#endif
