// Whose turn it is.

#include "analysis/order/Player.h"

using namespace llvm;

namespace cuda_warp {

Player::Player(const Program &Code, Schedule Plan)
    : Code(Code), Plan(Plan), Order(Code.Steps.size()) {
  ThreadSet Everyone = ThreadSet::range(0, Code.Shape.threads());
  for (unsigned Warp : seq(Code.Steps.size())) {
    uint32_t Lanes = Everyone.lanesOf(Warp % Code.Shape.warps());
    Warps.push_back({{{Lanes}}, Lanes, int32_t(Code.RegistersPerThread)});
  }
}

bool Player::hasEnded() const {
  return none_of(Warps, [](const WarpState &Warp) { return Warp.Live; });
}

uint32_t Player::idleLanes(unsigned Warp) const {
  const Branch &Last = Warps[Warp].Branches.back();
  return Last.Next == Code.Steps[Warp].size() ? Last.Lanes & Warps[Warp].Live
                                              : 0;
}

bool Player::take(const Step &Next, Move By) {
  Mbarriers.resize(Code.Barriers.size());
  Gates.resize(Code.Barriers.size());
  if (Next.Kind == Step::Exit) {
    exit(By.Warp, By.Lanes);
    return true;
  }
  if (Next.Kind == Step::MeetInWarp)
    return By.Lanes == Next.Lanes;

  if (Next.Kind == Step::Touch) {
    Hazards->touch(Next.Target, By.Warp, By.Lanes);
    return true;
  }
  if (is_contained({Step::OrderLanes, Step::ProxyFence, Step::CommitGroup,
                    Step::WaitForGroups},
                   Next.Kind)) {
    Hazards->Order.take(Next, By.Warp, Warps[By.Warp].Live);
    return true;
  }
  auto [Kind, Block, Offset] = Code.Barriers[Next.Target];
  if (Next.Kind == Step::Store)
    Memory.store(Block, Offset, Next.Bytes, Next.Content);
  else if (Next.Kind == Step::Forget)
    Memory.forget(Block, Offset, Next.Bytes);
  else if (Next.Kind == Step::Load)
    HasMisread |= Memory.load(Block, Offset, Next.Bytes) != Next.Content;
  else
    return Kind == Barrier::Mbarrier ? takeAtMbarrier(Next, By)
                                     : takeAtGate(Next, By);
  return true;
}

/// Moves branch \p Index of \p Warp past its next step.
bool Player::advance(unsigned Warp, unsigned Index, Feeder Feed) {
  auto &Branches = Warps[Warp].Branches;
  auto [Lanes, At] = Branches[Index];
  if (At == Code.Steps[Warp].size())
    return Lanes & Warps[Warp].Live && Feed && Feed(Warp);

  const Step &Next = Code.Steps[Warp][At];
  if (Lanes & Next.Lanes && !take(Next, {Warp, At, Lanes & Next.Lanes, 0}))
    return false;
  ++Branches[Index].Next;
  if (Index + 1 < Branches.size() && Branches[Index + 1].Next == At + 1) {
    Branches[Index + 1].Lanes |= Lanes;
    Branches.erase(&Branches[Index]);
  }
  return true;
}

/// Lets lanes of \p Warp go past others that are blocked.
bool Player::runAhead(unsigned Warp, Feeder Feed) {
  auto &Branches = Warps[Warp].Branches;
  const std::vector<Step> &Steps = Code.Steps[Warp];
  auto IsOthers = [&](Branch Ahead) {
    return Ahead.Next < Steps.size() &&
           !(Steps[Ahead.Next].Lanes & Ahead.Lanes);
  };

  bool HasMoved = false;
  for (unsigned Index = 0; Index < Branches.size(); ++Index) {
    while (IsOthers(Branches[Index]))
      HasMoved = advance(Warp, Index, Feed);
    if (advance(Warp, Index, Feed))
      return true;

    auto [Lanes, At] = Branches[Index];
    uint32_t Free = At < Steps.size() ? Lanes & ~Steps[At].Lanes : 0;
    if (!Free)
      continue;
    Branches[Index].Lanes &= ~Free;
    if (Index + 1 < Branches.size() && Branches[Index + 1].Next == At + 1)
      Branches[Index + 1].Lanes |= Free;
    else
      Branches.insert(&Branches[Index] + 1, {Free, At + 1});
    HasMoved = true;
  }
  return HasMoved;
}

bool Player::playRound(Feeder Feed) {
  bool HasMoved = false;
  for (unsigned Warp : seq(Warps.size())) {
    if (Warp == Plan.Starved)
      continue;
    // Steps that touch no barrier take no turn.
    for (size_t Before = History.size();
         History.size() == Before && advance(Warp, 0, Feed);)
      HasMoved = true;
  }
  return HasMoved;
}

void Player::play(Feeder Feed) {
  while (true) {
    size_t Before = History.size();
    bool HasMoved = playRound(Feed);
    // Even a starved warp does not sleep through the tensor cores' work. The
    // GEMMs of CuTe's tutorials and of ThunderKittens count on that.
    if (Plan.Starved &&
        any_of(drop_begin(History, Before), [&](const Move &Past) {
          return stepOf(Past).Kind == Step::Pass &&
                 Code.Barriers[stepOf(Past).Target].Kind == Barrier::Warpgroup;
        }))
      while (advance(*Plan.Starved, 0, Feed))
        HasMoved = true;
    if (!HasMoved && Plan.Starved &&
        (InFlight.empty() || stepOf(InFlight.front()).isSlow()))
      HasMoved = advance(*Plan.Starved, 0, Feed);
    if (!InFlight.empty() &&
        (!HasMoved || (Plan.IsEager && !stepOf(InFlight.front()).isSlow()))) {
      // Nothing orders bulk copies, but other work ends as it was started.
      bool Overtakes =
          Plan.Overtakes && stepOf(InFlight.back()).Work == Agent::Delivery;
      Move Landing = Overtakes ? InFlight.back() : InFlight.front();
      Overtakes ? InFlight.pop_back() : InFlight.pop_front();
      land(Landing);
      // It has had the time to get to its wait, and so wakes up.
      if (Plan.Starved && stepOf(Landing).isSlow())
        advance(*Plan.Starved, 0, Feed);
      continue;
    }
    if (HasMoved)
      continue;
    for (unsigned Warp : seq(Warps.size()))
      HasMoved |= runAhead(Warp, Feed);
    if (!HasMoved)
      return;
  }
}

} // namespace cuda_warp
