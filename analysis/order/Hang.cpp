#include "analysis/order/Hang.h"
#include "analysis/order/Player.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cuda_warp {

static constexpr size_t MaxMilestones = 14;
/// Each is a play of the whole program.
static constexpr size_t MaxStarvedWarps = 32;

static Party partyOf(const Program &Code, unsigned Warp, uint32_t Lanes,
                     const Step &At) {
  return {Code.blockOf(Warp), Code.threadsOf(Warp, Lanes), At.Site};
}

/// Takes \p New in if it is the first, or at the same place.
static bool merge(std::optional<Party> &Known, const Party &New) {
  if (!Known)
    Known = New;
  if (Known->Block != New.Block || Known->Site != New.Site)
    return false;
  Known->Threads |= New.Threads;
  return true;
}

static void findSuppliers(const Player &Stopped, unsigned Target, Stall &Into) {
  const Program &Code = Stopped.Code;
  for (auto [Warp, Steps] : enumerate(Code.Steps))
    for (auto [Lanes, Next] : Stopped.branchesOf(Warp)) {
      if (Code.blockOf(Warp) == Into.Waiters.Block &&
          Code.threadsOf(Warp, Lanes).intersects(Into.Waiters.Threads))
        continue;
      for (const Step &Later : drop_begin(Steps, Next))
        if (Later.Target == Target && Later.supplies() && Later.Lanes & Lanes) {
          merge(Into.NextSupplier,
                partyOf(Code, Warp, Later.Lanes & Lanes, Later));
          break;
        }
    }

  for (const Move &Past : reverse(Stopped.History)) {
    const Step &Taken = Stopped.stepOf(Past);
    if (Taken.Target != Target)
      continue;
    if (Taken.supplies())
      merge(Into.LastSupplier, partyOf(Code, Past.Warp, Past.Lanes, Taken));
    if (Taken.Kind == Step::InitMbarrier) {
      Into.Init = Taken.Site;
      break;
    }
  }
}

static Shortfall shortfallAt(const Player &Stopped, const Step &Blocked) {
  Shortfall Lack{Stopped.Code.Barriers[Blocked.Target],
                 Stopped.mbarrier(Blocked.Target)};
  if (Lack.At.Kind == Barrier::Mbarrier)
    return Lack;
  const Gate &State = Stopped.gate(Blocked.Target);
  int64_t Capacity = Stopped.capacityOf(Blocked.Target);
  bool IsRequest = Blocked.Kind == Step::Request;
  Lack.Needed = IsRequest ? Blocked.Count : Capacity;
  Lack.Present = IsRequest ? Capacity - State.Arrived : State.Arrived;
  return Lack;
}

/// A wait is more likely the cause if nobody is left to end it, or if its
/// barrier has got a part of what it needs. Whoever waits for the whole block
/// is mostly a victim. In a plain cycle, the lone producer should have gone
/// first.
static auto blameOf(const Stall &Wait) {
  const auto &[At, State, Needed, Present] = Wait.Lack;
  bool IsForAll = At.Kind == Barrier::Cluster ||
                  At.Kind == Barrier::Warpgroup ||
                  (At.Kind == Barrier::Named && !At.Number);
  bool LacksOnlyBytes = State.IsInitialized && State.Pending <= 0;
  return std::tuple(
      !IsForAll, !Wait.NextSupplier,
      State.Pending < 0 ||
          (LacksOnlyBytes && State.DeliveredBytes > State.AnnouncedBytes),
      LacksOnlyBytes, State.Pending != State.Count, -int64_t(State.Phase),
      -int(Wait.Waiters.Threads.size()));
}

static std::vector<Milestone> timelineOf(const Player &Stopped,
                                         ArrayRef<unsigned> Targets) {
  const Program &Code = Stopped.Code;
  std::vector<Milestone> Timeline;
  for (const Move &Past : reverse(Stopped.History)) {
    const Step &Taken = Stopped.stepOf(Past);
    if (!is_contained(Targets, Taken.Target))
      continue;
    Milestone New{partyOf(Code, Past.Warp, Past.Lanes, Taken), Taken.Kind,
                  Code.Barriers[Taken.Target], Past.Phase};
    auto Same = find_if(Timeline, [&](const Milestone &Old) {
      return Old.Actors.Site == New.Actors.Site && Old.Kind == New.Kind &&
             Old.Actors.Block == New.Actors.Block && Old.At == New.At &&
             Old.Phase == New.Phase;
    });
    if (Same != Timeline.end())
      Same->Actors.Threads |= New.Actors.Threads;
    else if (Timeline.size() == MaxMilestones)
      break;
    else
      Timeline.push_back(New);
  }
  std::ranges::reverse(Timeline);
  return Timeline;
}

Hang diagnose(const Player &Stopped) {
  const Program &Code = Stopped.Code;
  Hang Found;
  SmallVector<unsigned> Targets;
  for (auto [Warp, Steps] : enumerate(Code.Steps))
    for (auto [Lanes, Next] : Stopped.branchesOf(Warp)) {
      if (Next == Steps.size() || Steps[Next].Kind == Step::MeetInWarp)
        continue;
      const Step &Blocked = Steps[Next];
      Stall New{partyOf(Code, Warp, Lanes, Blocked),
                shortfallAt(Stopped, Blocked)};
      auto Same = find_if(Found.Stalls, [&](const Stall &Old) {
        return Old.Lack.At == New.Lack.At && Old.Waiters.Site == Blocked.Site &&
               Old.Waiters.Block == New.Waiters.Block;
      });
      if (Same != Found.Stalls.end()) {
        Same->Waiters.Threads |= New.Waiters.Threads;
      } else {
        Found.Stalls.push_back(New);
        Targets.push_back(Blocked.Target);
      }
    }

  if (Found.Stalls.empty())
    return Found;
  for (auto [Wait, Target] : zip(Found.Stalls, Targets))
    findSuppliers(Stopped, Target, Wait);
  std::ranges::sort(Found.Stalls, std::greater(), [&](const Stall &Wait) {
    // A warp that was held back has most likely missed its phase.
    std::optional<unsigned> Late = Stopped.Plan.Starved;
    bool WasLate = Late && Wait.Lack.At.Kind == Barrier::Mbarrier &&
                   Wait.Waiters.Block == Code.blockOf(*Late) &&
                   Wait.Waiters.Threads.intersects(Code.threadsOf(*Late, ~0u));
    return std::tuple(WasLate, blameOf(Wait), ~Wait.Waiters.Block,
                      ~Wait.Waiters.Threads.first());
  });
  Found.Timeline = timelineOf(Stopped, Targets);

  SmallSetVector<const CallPath *, 8> Suppliers;
  for (const Move &Past : Stopped.History)
    if (const Step &Taken = Stopped.stepOf(Past);
        Taken.supplies() &&
        Code.Barriers[Taken.Target] == Found.Stalls[0].Lack.At)
      Suppliers.insert(Taken.Site);
  Found.Suppliers.assign(Suppliers.begin(), Suppliers.end());
  return Found;
}

std::optional<Hang> hangUnderOtherSchedule(const Player &Ended) {
  SmallVector<Schedule> Plans{{.IsEager = true}};
  for (unsigned Warp :
       Ended.Order.Unordered.getArrayRef().take_front(MaxStarvedWarps))
    Plans.push_back({Warp});
  if (!Ended.Order.Unordered.empty())
    Plans.push_back({.Overtakes = true});

  for (Schedule Plan : Plans) {
    Player Other(Ended.Code, Plan);
    Other.play();
    if (Other.hasEnded() || !Other.isFaithful())
      continue;
    Hang Found = diagnose(Other);
    Found.NeedsFastCopies = Plan.IsEager || Plan.Overtakes;
    if (Plan.Starved)
      Found.Laggards = {Ended.Code.blockOf(*Plan.Starved),
                        Ended.Code.threadsOf(*Plan.Starved, ~0u)};
    return Found;
  }
  return std::nullopt;
}

} // namespace cuda_warp
