// Lanes that meet at different instructions. The ISA asks for the same
// operation, the same qualifiers and the same mask.

#include "analysis/contracts/Judge.h"
#include <set>

using namespace llvm;

namespace cuda_warp {

static bool haveSameMode(const Event &A, const Event &B) {
  return A.Op == B.Op &&
         A.as<WarpExchange>()->Mode == B.as<WarpExchange>()->Mode;
}

ThreadSet Judge::lanesAtPartners(const Event &E) {
  if (DistinctExchanges.empty()) {
    std::set<std::tuple<const Operation *, StringRef, const Term *, Cond>> Seen;
    for (const Event &Other : Events)
      if (const auto *Exchange = Other.as<WarpExchange>();
          Exchange && Seen.insert({Other.Op, Exchange->Mode, Exchange->Mask.T,
                                   Other.Active})
                          .second)
        DistinctExchanges.push_back(&Other);
  }

  const auto *OwnMask = dyn_cast<Known>(E.as<WarpExchange>()->Mask.T);
  ThreadSet Lanes;
  for (const Event *Other : DistinctExchanges) {
    if (!haveSameMode(E, *Other) || Other->Active == E.Active)
      continue;
    const auto *Mask = dyn_cast<Known>(Other->as<WarpExchange>()->Mask.T);
    // Lanes that come here too cannot also wait there for those that do not,
    // unless they give another mask here.
    ThreadSet Candidates = Conds.possible(Other->Active);
    if (Mask == OwnMask || !Mask || !OwnMask || OwnMask->isConstant())
      Candidates =
          Candidates - Conds.possible(Conds.both(Other->Active, E.Active))
                           .roundedUpTo(WarpSize);
    for (unsigned Lane : Candidates)
      if (!Mask || !OwnMask || Mask == OwnMask ||
          any_of(seq(Lane & -WarpSize,
                     std::min(T.Threads, (Lane | (WarpSize - 1)) + 1)),
                 [&](unsigned Caller) {
                   return Conds.possible(E.Active).contains(Caller) &&
                          (*OwnMask)[Caller] == (*Mask)[Lane];
                 }))
        Lanes.insert(Lane);
  }
  return Lanes;
}

/// Partners are sure to meet if they follow one another in the walk, with
/// nothing between that holds up their warps, and together make up the mask.
bool Judge::isMetByPartners(const Event &Asked) {
  if (MetByPartners)
    return MetByPartners->contains(&Asked);
  MetByPartners.emplace();

  SmallVector<const Event *> Waiting;
  Cond Joined = Never;
  // After one execution that found no partner, the pairing of a warp's later
  // ones is not known either.
  ThreadSet OutOfStep;
  for (const Event &E : Events) {
    const auto *Exchange = E.as<WarpExchange>();
    if (!Exchange && !E.waits())
      continue;
    ThreadSet Warps = Conds.possible(E.Active).roundedUpTo(WarpSize);
    ThreadSet WaitingWarps = Conds.possible(Joined).roundedUpTo(WarpSize);
    bool Concerns = Warps.intersects(WaitingWarps);
    bool Joins =
        Concerns && haveSameMode(*Waiting[0], E) &&
        E.Loop == Waiting[0]->Loop &&
        Terms::same(Exchange->Mask.T, Waiting[0]->as<WarpExchange>()->Mask.T) &&
        Conds.both(Joined, E.Active) == Never;
    bool IsShort = Exchange && !Joins && !Warps.isSubsetOf(OutOfStep) &&
                   !judgeByThreads(E).isProved();
    if (!Joins && (Concerns || IsShort)) {
      OutOfStep |= WaitingWarps;
      Waiting.clear();
      Joined = Never;
    }
    if (!Joins && !IsShort)
      continue;
    Waiting.push_back(&E);
    Joined = Conds.either(Joined, E.Active);
    if (Joins && !(Warps | WaitingWarps).intersects(OutOfStep) &&
        judgeMask(E, Joined).isProved()) {
      MetByPartners->insert_range(Waiting);
      Waiting.clear();
      Joined = Never;
    }
  }
  return MetByPartners->contains(&Asked);
}

} // namespace cuda_warp
