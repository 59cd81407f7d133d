#include "analysis/order/MemoryOrder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace cuda_warp {

static void raise(std::vector<uint32_t> &Into, ArrayRef<uint32_t> From) {
  if (Into.size() < From.size())
    Into.resize(From.size());
  for (size_t Index = 0; Index < From.size(); ++Index)
    Into[Index] = std::max(Into[Index], From[Index]);
}

void VectorClock::learn(Epoch Past) {
  if (Seen.size() <= Past.Agent)
    Seen.resize(Past.Agent + 1);
  Seen[Past.Agent] = std::max(Seen[Past.Agent], Past.Time);
}

void VectorClock::join(const VectorClock &Other) {
  raise(Seen, Other.Seen);
  raise(Fenced, Other.Fenced);
}

MemoryOrder::MemoryOrder(const Program &Code)
    : Code(Code), Warps(Code.Steps.size()) {
  // That a warp has started is news too.
  for (unsigned Warp : seq(Warps.size()))
    begin(Warp, {});
}

MemoryOrder::BarrierState &MemoryOrder::stateOf(unsigned Barrier) {
  if (Barrier >= Barriers.size())
    Barriers.resize(Barrier + 1);
  return Barriers[Barrier];
}

/// The threads come first, so most clocks stay short.
Epoch MemoryOrder::latest(unsigned Warp, Agent By, unsigned Barrier) {
  uint32_t First = unsigned(By) * Warps.size();
  return By == Agent::Delivery
             ? Epoch{First + Barrier, stateOf(Barrier).Deliveries}
             : Epoch{First + Warp, Warps[Warp].Begun[unsigned(By)]};
}

Epoch MemoryOrder::begin(unsigned Warp, const Access &New) {
  ++(New.By == Agent::Delivery ? stateOf(New.Mbarrier).Deliveries
                               : Warps[Warp].Begun[unsigned(New.By)]);
  Epoch Now = latest(Warp, New.By, New.Mbarrier);
  if (New.By == Agent::Thread)
    Warps[Warp].Clock.learn(Now);
  return Now;
}

uint32_t MemoryOrder::lanesBefore(unsigned Warp, unsigned Lane,
                                  uint32_t Time) const {
  const WarpState &Own = Warps[Warp];
  if (Own.OfAll[Lane] >= Time)
    return ~0u;
  uint32_t Before = 1u << Lane;
  if (!Own.OfEach.empty())
    for (unsigned Other : seq(WarpSize))
      Before |= uint32_t(Own.OfEach[Lane][Other] >= Time) << Other;
  return Before;
}

bool MemoryOrder::hasHeardFrom(unsigned Warp, unsigned Block) const {
  return any_of(seq(Code.warpOf(Block, 0), Code.warpOf(Block + 1, 0)),
                [&](unsigned Other) { return clockOf(Warp).timeOf(Other); });
}

void MemoryOrder::meet(WarpState &Own, uint32_t Lanes, uint32_t LiveLanes) {
  uint32_t Now = Own.Begun[unsigned(Agent::Thread)];
  if (!(LiveLanes & ~Lanes))
    return Own.OfAll.fill(Now);
  Own.OfEach.resize(WarpSize);
  LaneTimes Shared{};
  auto Members = make_filter_range(
      seq(WarpSize), [=](unsigned Lane) { return Lanes >> Lane & 1; });
  for (unsigned Lane : Members) {
    for (unsigned Other : seq(WarpSize))
      Shared[Other] =
          std::max({Shared[Other], Own.OfEach[Lane][Other], Own.OfAll[Lane]});
    Shared[Lane] = Now;
  }
  for (unsigned Lane : Members)
    Own.OfEach[Lane] = Shared;
}

void MemoryOrder::take(const Step &Next, unsigned Warp, uint32_t LiveLanes) {
  WarpState &Own = Warps[Warp];
  ++Own.Generation;
  if (Next.Kind == Step::ProxyFence)
    return Own.Clock.fence();
  if (Next.Kind == Step::OrderLanes) {
    Own.MeetsApart |= Next.Count & LiveLanes & ~Next.Lanes;
    return meet(Own, Next.Lanes | Next.Count, LiveLanes);
  }
  Epoch Newest = latest(Warp, Next.Work, 0);
  SmallVector<uint32_t, 0> &Groups = Own.Groups[unsigned(Next.Work)];
  if (Next.Kind == Step::CommitGroup)
    return Groups.push_back(Newest.Time);
  Own.HasWaitedForStores |= Next.Work == Agent::BulkStore;
  if (size_t Left = Next.Count; Groups.size() > Left) {
    Own.Clock.learn({Newest.Agent, *(Groups.end() - Left - 1)});
    Groups.erase(Groups.begin(), Groups.end() - Left);
  }
}

void MemoryOrder::arrive(unsigned Warp, unsigned Barrier) {
  ++Warps[Warp].Generation;
  stateOf(Barrier).Open.join(Warps[Warp].Clock);
}

void MemoryOrder::complete(unsigned Barrier) {
  BarrierState &At = stateOf(Barrier);
  At.Last = At.Open;
}

void MemoryOrder::pass(unsigned Warp, uint32_t Lanes, unsigned Barrier) {
  WarpState &Own = Warps[Warp];
  const VectorClock &Last = stateOf(Barrier).Last;
  ++Own.Generation;
  Own.Clock.join(Last);
  for (auto [Lane, Time] : enumerate(Own.OfAll))
    if (Lanes >> Lane & 1)
      Time = std::max(Time, Last.timeOf(Warp));
}

void MemoryOrder::start(const Step &Work, unsigned Warp) {
  arrive(Warp, Work.Target);
  InFlight.push_back(latest(Warp, Work.Work, Work.Target));
}

void MemoryOrder::land(const Step &Work) {
  stateOf(Work.Target).Open.learn(InFlight.front());
  InFlight.pop_front();
}

} // namespace cuda_warp
