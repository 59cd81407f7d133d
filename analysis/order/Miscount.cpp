#include "analysis/order/Miscount.h"

using namespace llvm;

namespace cuda_warp {

/// How often a play that has stopped is helped on.
static constexpr unsigned MaxRestarts = 32;

int64_t Miscount::arrivals() const {
  int64_t Sum = 0;
  for (const Share &One : Shares)
    Sum += One.Arrivals;
  return Sum;
}

static std::optional<Miscount::Share> shareOf(const Player &Play,
                                              const Move &Past) {
  const Step &Taken = Play.stepOf(Past);
  if (Taken.Kind == Step::Join && Taken.Count)
    return {{Past, WarpSize}};
  if (Taken.Kind == Step::Arrive)
    return {{Past, int64_t(Taken.Count) * std::popcount(Past.Lanes)}};
  return std::nullopt;
}

/// Arrivals belong together until one comes that has waited for their phase.
static std::vector<Miscount> surplusesIn(const Player &Play) {
  std::vector<Miscount> Batches;
  DenseMap<unsigned, size_t> Latest;
  for (const Move &Past : Play.History) {
    std::optional<Miscount::Share> New = shareOf(Play, Past);
    if (!New)
      continue;
    unsigned Target = Play.stepOf(Past).Target;
    auto [Entry, IsFirst] = Latest.try_emplace(Target);
    if (IsFirst || (!Past.MayBeEarly &&
                    Past.Phase != Batches[Entry->second].Shares[0].By.Phase)) {
      Entry->second = Batches.size();
      Batches.push_back({Miscount::Surplus, Target});
    }
    Batches[Entry->second].Shares.push_back(*New);
  }
  erase_if(Batches, [&](const Miscount &Batch) {
    return Batch.arrivals() <=
           (Play.Code.Barriers[Batch.Target].Kind == Barrier::Mbarrier
                ? Play.mbarrier(Batch.Target).Count
                : Play.capacityOf(Batch.Target));
  });
  return Batches;
}

static Miscount shortageAt(const Player &Stopped, unsigned Target) {
  Miscount Found{Miscount::Shortage, Target};
  for (const Move &Past : Stopped.History)
    if (std::optional<Miscount::Share> One = shareOf(Stopped, Past);
        One && Stopped.stepOf(Past).Target == Target)
      Found.Shares.push_back(*One);
  return Found;
}

/// Whether a thread that does not wait at \p Target has yet to arrive there.
static bool awaitsMore(const Player &Stopped, unsigned Target) {
  for (auto [Warp, Steps] : enumerate(Stopped.Code.Steps))
    for (auto [Lanes, Next] : Stopped.branchesOf(Warp))
      if (Next < Steps.size() && Steps[Next].Target != Target &&
          any_of(
              drop_begin(Steps, Next),
              [&](const Step &Later) {
                return Later.Target == Target && Later.supplies() &&
                       Later.Lanes & Lanes;
              }))
        return true;
  return false;
}

/// The barriers that the play has stopped at, less those that are only waiting
/// behind others.
static SetVector<unsigned> obstaclesOf(const Player &Stopped) {
  SetVector<unsigned> All, Unseen, Starved;
  for (auto [Warp, Steps] : enumerate(Stopped.Code.Steps))
    for (Branch Blocked : Stopped.branchesOf(Warp))
      if (Blocked.Next < Steps.size())
        All.insert(Steps[Blocked.Next].Target);
  for (unsigned Target : All)
    if (Stopped.Code.Barriers[Target].Kind == Barrier::Mbarrier &&
        !Stopped.mbarrier(Target).IsInitialized)
      Unseen.insert(Target);
    else if (!awaitsMore(Stopped, Target))
      Starved.insert(Target);
  return !Unseen.empty() ? Unseen : !Starved.empty() ? Starved : All;
}

std::vector<Miscount> findMiscounts(Program Code) {
  Player Play(Code);
  Play.play();
  std::vector<Miscount> Found = surplusesIn(Play);

  for (unsigned Restart = 0; Restart < MaxRestarts && !Play.hasEnded();
       ++Restart) {
    SetVector<unsigned> Lifted = obstaclesOf(Play);
    for (unsigned Target : Lifted)
      if (MbarrierState State = Play.mbarrier(Target);
          !State.Phase && State.Pending > 0 && State.Pending < State.Count &&
          !awaitsMore(Play, Target))
        Found.push_back(shortageAt(Play, Target));
    for (std::vector<Step> &Steps : Code.Steps)
      for (Step &One : Steps)
        if (One.Kind != Step::Exit && Lifted.contains(One.Target))
          One.Lanes = 0;
    Play.play();
  }
  return Found;
}

} // namespace cuda_warp
