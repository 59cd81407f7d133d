// What steps do to the barriers that count warps, and to the pools of registers
// and of tensor memory.

#include "analysis/order/Player.h"

using namespace llvm;

namespace cuda_warp {

static constexpr int64_t TensorMemoryColumns = 512;

std::pair<unsigned, unsigned> Player::warpsOf(const Barrier &At) const {
  unsigned First = Code.warpOf(At.Block, 0), PerBlock = Code.Shape.warps();
  if (At.Kind == Barrier::Warpgroup) {
    constexpr unsigned Size = WarpgroupSize / WarpSize;
    return {First + At.Number * Size,
            First + std::min((At.Number + 1) * Size, PerBlock)};
  }
  unsigned Blocks = At.Kind == Barrier::Cluster ? Code.ClusterSize
                    : At.Kind == Barrier::Pair  ? std::min(Code.ClusterSize, 2u)
                                                : 1;
  return {First, First + Blocks * PerBlock};
}

int64_t Player::capacityOf(unsigned Index) const {
  const Barrier &At = Code.Barriers[Index];
  if (At.Kind == Barrier::TensorMemory)
    return TensorMemoryColumns;
  if (At.Kind == Barrier::RegisterPool)
    return int64_t(Code.RegistersPerThread) * Code.Shape.warps() * WarpSize;
  // One warp speaks for each block, and a block that has exited is missed.
  if (At.Kind == Barrier::Grid)
    return int64_t(Code.Blocks) * WarpSize;

  // On an H100, warps that exit do not make up for a count.
  if (Gates[Index].Count)
    return Gates[Index].Count;
  auto [First, End] = warpsOf(At);
  return count_if(seq(First, End),
                  [&](unsigned Warp) { return Warps[Warp].Live; }) *
         WarpSize;
}

void Player::open(unsigned Index) {
  Gate &State = Gates[Index];
  if (!State.Arrived || State.Arrived < capacityOf(Index))
    return;
  State.Arrived = 0;
  ++State.Round;
  Order.complete(Index);
  if (!Hazards)
    return;
  // It has waited for the other warps to exit.
  const Barrier &At = Code.Barriers[Index];
  auto [First, End] = warpsOf(At);
  if (!State.Count &&
      (At.Kind == Barrier::Named || At.Kind == Barrier::Cluster))
    for (unsigned Warp : seq(First, End))
      if (!Warps[Warp].Live)
        Hazards->Order.arrive(Warp, Index);
  Hazards->Order.complete(Index);
}

/// A warp counts once all its live lanes have joined.
void Player::gather(unsigned Index, unsigned Warp) {
  Gate &State = Gates[Index];
  auto Found = State.Members.find(Warp);
  if (Found == State.Members.end() || !Found->second.Gathering ||
      Warps[Warp].Live & ~Found->second.Gathering)
    return;
  Found->second.Gathering = 0;
  Found->second.Round = State.Round;
  State.Arrived += WarpSize;
  Order.arrive(Warp, Index);
  if (Hazards)
    Hazards->Order.arrive(Warp, Index);
}

bool Player::request(const Step &Next, unsigned Warp) {
  const Barrier &At = Code.Barriers[Next.Target];
  int64_t &Held = Gates[Next.Target].Arrived, More = Next.Count;
  if (At.Kind == Barrier::RegisterPool) {
    Held = 0;
    auto [First, End] = warpsOf(At);
    for (unsigned Other : seq(First, End))
      Held += int64_t(Warps[Other].Registers) * WarpSize;
    More = (More - Warps[Warp].Registers) * WarpSize;
  }
  if (More > 0 && Held + More > capacityOf(Next.Target))
    return false;
  Held += More;
  if (At.Kind == Barrier::RegisterPool)
    Warps[Warp].Registers = Next.Count;
  return true;
}

bool Player::takeAtGate(const Step &Next, Move By) {
  Gate &State = Gates[Next.Target];
  By.Phase = State.Round;
  if (Next.Kind == Step::Request) {
    if (!request(Next, By.Warp))
      return false;
  } else if (Gate::Member &Own = State.Members[By.Warp];
             Next.Kind == Step::Join) {
    By.MayBeEarly = !Order.knowsLastPhase(By.Warp, Next.Target);
    Own.Gathering |= By.Lanes;
    Own.Joined |= By.Lanes;
    State.Count = Next.Count;
    gather(Next.Target, By.Warp);
    open(Next.Target);
  } else {
    if (By.Lanes & (Own.Gathering | ~Own.Joined) || Own.Round == State.Round)
      return false;
    Own.Joined &= ~By.Lanes;
    By.Phase = Own.Round;
    Order.pass(By.Warp, Next.Target, /*ByParity=*/false);
    if (Hazards)
      Hazards->Order.pass(By.Warp, By.Lanes, Next.Target);
  }
  History.push_back(By);
  return true;
}

/// A barrier without a count no longer waits for threads that have exited.
void Player::exit(unsigned Warp, uint32_t Lanes) {
  Warps[Warp].Live &= ~Lanes;
  for (unsigned Index : seq(Gates.size())) {
    auto Own = Gates[Index].Members.find(Warp);
    if (Gates[Index].Members.empty())
      continue;
    // Having arrived and then exited counts once in the cluster's barrier.
    if (Code.Barriers[Index].Kind == Barrier::Cluster && !Warps[Warp].Live &&
        Own != Gates[Index].Members.end() && Own->second.Joined &&
        !Own->second.Gathering && Own->second.Round == Gates[Index].Round)
      Gates[Index].Arrived -= WarpSize;
    gather(Index, Warp);
    open(Index);
  }
}

} // namespace cuda_warp
