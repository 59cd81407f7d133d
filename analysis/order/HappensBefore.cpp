#include "analysis/order/HappensBefore.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cuda_warp {

static void join(std::vector<uint32_t> &Into, ArrayRef<uint32_t> From) {
  for (auto [Own, Other] : zip(Into, From))
    Own = std::max(Own, Other);
}

HappensBefore::HappensBefore(unsigned Warps) : Clocks(Warps, Clock(Warps)) {}

HappensBefore::Phases &HappensBefore::phasesOf(unsigned Barrier) {
  if (Barrier >= Barriers.size())
    Barriers.resize(Barrier + 1);
  return Barriers[Barrier];
}

void HappensBefore::note(Epochs &List, unsigned Warp) {
  if (List.empty() || List.back().Warp != Warp)
    List.push_back({Warp, 0});
  List.back().Time = ++Clocks[Warp][Warp];
}

void HappensBefore::expectBefore(const Epochs &Steps, const Clock &Now) {
  for (auto [Warp, Time] : Steps)
    if (Now[Warp] < Time)
      Unordered.insert(Warp);
}

void HappensBefore::initialize(unsigned Warp, unsigned Barrier) {
  Phases &At = phasesOf(Barrier);
  expectBefore(At.Waits, Clocks[Warp]);
  At = {};
  note(At.LastArrivals, Warp);
}

void HappensBefore::arrive(unsigned Warp, unsigned Barrier) {
  Phases &At = phasesOf(Barrier);
  expectBefore(At.LastArrivals, Clocks[Warp]);
  note(At.Arrivals, Warp);
  At.Open.resize(Clocks.size());
  join(At.Open, Clocks[Warp]);
}

void HappensBefore::complete(unsigned Barrier) {
  Phases &At = phasesOf(Barrier);
  At.Open.resize(Clocks.size());
  expectBefore(At.Waits, At.Open);

  At.Waits.clear();
  At.EarlierArrivals =
      std::exchange(At.LastArrivals, std::exchange(At.Arrivals, {}));
  At.Last = At.Open;
}

void HappensBefore::pass(unsigned Warp, unsigned Barrier, bool ByParity) {
  Phases &At = phasesOf(Barrier);
  if (ByParity) {
    expectBefore(At.EarlierArrivals, Clocks[Warp]);
    note(At.Waits, Warp);
  }
  join(Clocks[Warp], At.Last);
}

bool HappensBefore::knowsLastPhase(unsigned Warp, unsigned Barrier) {
  return all_of(phasesOf(Barrier).LastArrivals, [&](Epoch Arrival) {
    return Clocks[Warp][Arrival.Warp] >= Arrival.Time;
  });
}

} // namespace cuda_warp
