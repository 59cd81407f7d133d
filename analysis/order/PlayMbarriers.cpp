// What steps do to mbarriers.

#include "analysis/order/Player.h"

using namespace llvm;

namespace cuda_warp {

/// Stands for a warp that was handed another's token.
static constexpr unsigned AnyWarp = 1 << 30;

bool Player::parityOf(const Step &Wait, unsigned Warp) const {
  if (!Wait.Token)
    return Wait.Parity;
  return PhaseOfToken.lookup_or({Wait.Token, Warp},
                                PhaseOfToken.lookup({Wait.Token, AnyWarp})) %
         2;
}

void Player::settle(unsigned Index) {
  if (!Mbarriers[Index].advance())
    return;
  Order.complete(Index);
  if (Hazards)
    Hazards->Order.complete(Index);
}

/// Lane by lane, since a phase may end between two of them.
void Player::arrive(const Step &Arrival, unsigned Warp, uint32_t Lanes) {
  MbarrierState &State = Mbarriers[Arrival.Target];
  for (unsigned Holder : {Warp, AnyWarp})
    if (Arrival.Token)
      PhaseOfToken[{Arrival.Token, Holder}] = State.Phase;

  if (Hazards && Arrival.Kind == Step::Start)
    Hazards->Order.land(Arrival);
  else if (Hazards)
    Hazards->Order.arrive(Warp, Arrival.Target);
  std::optional<unsigned> Phase;
  for (; Lanes; Lanes &= Lanes - 1) {
    if (Arrival.Kind == Step::Start) {
      State.DeliveredBytes += Arrival.Bytes;
    } else {
      State.AnnouncedBytes += Arrival.Bytes;
      if (std::exchange(Phase, State.Phase) != State.Phase)
        Order.arrive(Warp, Arrival.Target);
    }
    if (Arrival.Kind == Step::ArriveAndDrop)
      State.Count -= Arrival.Count;
    State.Pending -= Arrival.Count;
    settle(Arrival.Target);
  }
}

void Player::land(Move Started) {
  const Step &Work = stepOf(Started);
  MbarrierState &State = Mbarriers[Work.Target];
  State.CopiesInFlight -= !Work.Count;
  State.HasUnknownBytes |= Work.HasUnknownBytes;
  arrive(Work, Started.Warp, Started.Lanes);
}

bool Player::takeAtMbarrier(const Step &Next, Move By) {
  MbarrierState &State = Mbarriers[Next.Target];
  By.Phase = State.Phase;
  if (Next.Kind == Step::InitMbarrier) {
    State = {.IsInitialized = true,
             .Count = Next.Count,
             .Pending = Next.Count,
             .CopiesInFlight = State.CopiesInFlight};
    By.Phase = 0;
    Order.initialize(By.Warp, Next.Target);
  } else if (Next.Kind == Step::Peek) {
    if (State.hasCompleted(parityOf(Next, By.Warp)) &&
        Order.knowsLastPhase(By.Warp, Next.Target))
      Unanswered.insert({By.Warp, Next.Target});
    return true;
  } else if (!State.IsInitialized) {
    // An arrival before the initialisation is lost. That is one schedule of
    // several, so the first play lets it come second.
    return Plan.Starved && Next.Kind != Step::Await;
  } else if (Next.Kind == Step::Await) {
    Unanswered.erase({By.Warp, Next.Target});
    if (!State.hasCompleted(parityOf(Next, By.Warp)))
      return false;
    --By.Phase;
    Order.pass(By.Warp, Next.Target, /*ByParity=*/true);
    if (Hazards)
      Hazards->Order.pass(By.Warp, By.Lanes, Next.Target);
  } else if (Next.Kind == Step::Start) {
    State.CopiesInFlight += !Next.Count;
    Order.arrive(By.Warp, Next.Target);
    if (Hazards)
      Hazards->start(Next, By.Warp);
    InFlight.push_back(By);
  } else {
    By.MayBeEarly = !Order.knowsLastPhase(By.Warp, Next.Target);
    arrive(Next, By.Warp, By.Lanes);
  }
  History.push_back(By);
  return true;
}

} // namespace cuda_warp
