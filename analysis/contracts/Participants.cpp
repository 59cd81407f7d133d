// The contracts that name who runs an instruction: warps, warpgroups or tiles.

#include "analysis/contracts/Judge.h"

using namespace llvm;

namespace cuda_warp {

/// The largest set inside \p Limit that can arrive and is made of whole units.
static ThreadSet largestWholeSet(const Arrivals &A, ThreadSet Limit,
                                 unsigned Unit) {
  const ThreadSet Anyone = ThreadSet::range(0, MaxThreads);
  for (ThreadSet Before; Limit != Before;) {
    Before = Limit;
    Limit = Limit - (Anyone - Limit).roundedUpTo(Unit);
    if (A.isExact())
      break;
    ThreadSet Split, Lost;
    for (unsigned Thread : A.May - Limit)
      Split.insert((*A.Classes)[Thread]);
    for (unsigned Thread : Limit)
      if (Split.contains((*A.Classes)[Thread]))
        Lost.insert(Thread);
    Limit = Limit - Lost;
  }
  return Limit;
}

static bool canBeWhole(const Arrivals &A, const ThreadSet &Limit,
                       unsigned Unit) {
  if (!A.Must.isSubsetOf(Limit))
    return false;
  ThreadSet Whole = largestWholeSet(A, A.May & Limit, Unit);
  return !Whole.empty() && A.Must.isSubsetOf(Whole);
}

static bool isAlwaysWhole(const Arrivals &A, unsigned Unit) {
  if (A.May != A.May.roundedUpTo(Unit))
    return false;
  if (!A.isExact())
    for (unsigned Thread : A.May)
      if ((*A.Classes)[Thread] != (*A.Classes)[Thread - Thread % Unit])
        return false;
  return true;
}

/// Whether whole warps fill their group with others that run the same
/// operation in another place, as roles do in their own branches.
bool Judge::meetsApart(const Event &E) {
  const Collective &Together = *E.as<Collective>();
  const ThreadSet &Own = Conds.possible(E.Active);
  ThreadSet Rest = Own.roundedUpTo(Together.Unit) - Own;
  if (!(E.Op->Traits & MeetsApart) || Rest.empty() ||
      Own != Own.roundedUpTo(WarpSize))
    return false;
  ThreadSet All;
  for (const Event &Other : Events)
    if (Other.Op == E.Op &&
        Other.as<Collective>()->Count.T == Together.Count.T &&
        !Conds.possible(Other.Active).intersects(Own))
      All |= Conds.possible(Other.Active);
  return Rest.isSubsetOf(All);
}

Verdict Judge::judgeWholeUnits(const Event &E) {
  if (meetsApart(E))
    return Verdict::open(Doubt::WarpsMayMeetElsewhere);
  bool IsOneWarp = E.Op->Rule == Contract::OneWarp;
  unsigned Unit = E.as<Collective>()->Unit;
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (isAlwaysWhole(A, Unit) && (!IsOneWarp || A.May.size() == WarpSize))
      return Verdict::holds();
    bool CanHold = !IsOneWarp && canBeWhole(A, A.May, Unit);
    for (unsigned Warp = 0; IsOneWarp && !CanHold && Warp < MaxWarps; ++Warp)
      CanHold = A.May.lanesOf(Warp) &&
                canBeWhole(A, ThreadSet::ofWarp(Warp), WarpSize);
    return CanHold ? Verdict::open()
                   : Verdict::broken(
                         {FaultKind::WrongThreads, A.example(), {}, Unit});
  });
}

void Judge::judgeKeptWarps() {
  SmallVector<std::pair<const Event *, unsigned>> Earlier;
  for (const Event &E : Events) {
    if (!(E.Op->Traits & KeepsItsWarp) || !Sites.lookup(E.Site).isProved() ||
        any_of(Earlier, [&](const auto &Entry) {
          return Entry.first->Active == E.Active;
        }))
      continue;
    const ThreadSet &Threads = Conds.possible(E.Active);
    unsigned Warp = Threads.first() / WarpSize;
    bool IsExact = Ways.onlySet(E.Active).has_value();
    for (auto [First, FirstWarp] : Earlier) {
      if ((Threads | Conds.possible(First->Active)).warpCount() == 1)
        continue;
      if (IsExact && Ways.onlySet(First->Active) &&
          (Ways.implies(E.Active, First->Active) ||
           Ways.implies(First->Active, E.Active)))
        worsen(E, Verdict::broken({FaultKind::MixedAllocators, Threads, Threads,
                                   FirstWarp, Warp},
                                  First->Site));
      else if (Ways.mayCoincide(E.Active, First->Active))
        worsen(E, Verdict::open());
    }
    Earlier.push_back({&E, Warp});
  }
}

} // namespace cuda_warp
