// The contracts that name who runs an instruction: warps, or single threads.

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

/// Whether whole warps fill their warpgroups with the others that set the same
/// register count, as the roles of CUTLASS's kernels do in their own branches.
static bool isSplitByRole(const Event &E, ArrayRef<Event> Events,
                          const Conditions &Conds) {
  if (E.Op->Does != Role::SetRegisters || E.Operands.empty())
    return false;
  const ThreadSet &Own = Conds.possible(E.Active);
  ThreadSet Rest = Own.roundedUpTo(WarpgroupSize) - Own;
  if (Rest.empty() || Own != Own.roundedUpTo(WarpSize))
    return false;
  ThreadSet All;
  for (const Event &Other : Events)
    if (Other.Op == E.Op && !Other.Operands.empty() &&
        Other.Operands[0].T == E.Operands[0].T &&
        !Conds.possible(Other.Active).intersects(Own))
      All |= Conds.possible(Other.Active);
  return Rest.isSubsetOf(All);
}

Verdict Judge::judgeWholeUnits(const Event &E) {
  if (isSplitByRole(E, Events, Conds))
    return Verdict::open("the other warps run it at another instruction");
  bool IsOneWarp = E.Op->Rule == Contract::OneWarp;
  unsigned Unit =
      E.Op->Rule == Contract::WholeWarpgroups ? WarpgroupSize : WarpSize;
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (isAlwaysWhole(A, Unit) && (!IsOneWarp || A.May.size() == WarpSize))
      return Verdict::holds();
    bool CanHold = !IsOneWarp && canBeWhole(A, A.May, Unit);
    for (unsigned Warp = 0; IsOneWarp && !CanHold && Warp < MaxWarps; ++Warp)
      CanHold = A.May.lanesOf(Warp) &&
                canBeWhole(A, ThreadSet::ofWarp(Warp), WarpSize);
    return CanHold ? Verdict::open()
                   : Verdict::broken({FaultKind::WrongThreads, A.example()});
  });
}

/// Threads in different classes of the result hold different values.
static Partition surelyApart(Terms &T, const Term *Operand,
                             const ThreadSet &Threads) {
  if (const auto *Options = dyn_cast<Choice>(Operand)) {
    Partition Apart = surelyApart(T, Options->Arms[0].Value, Threads);
    for (auto [When, Value] : Options->Arms)
      if (!agree(Threads, T.classesOf(When)) ||
          surelyApart(T, Value, Threads) != Apart)
        return T.wholeBlock();
    return Apart;
  }
  Sum Parts = T.split(Operand);
  return !Parts.Symbol || agree(Threads, Parts.Symbol->Classes)
             ? T.classesOf(Parts.Offset)
             : T.wholeBlock();
}

/// Each caller's commit is one arrival, so a count may be sized for several.
SiteStatus Judge::judgeRepeatedCommit(const Event &Commit, unsigned Callers) {
  Sum Barrier = M.T.split(Commit.Operands[0].T);
  bool MayFit = false, MayNotFit = false;
  for (const Event &Init : Events) {
    if (Init.Op->Does != Role::InitBarrier)
      continue;
    Sum Target = M.T.split(Init.Operands[0].T);
    bool IsApart = Target.Offset->Max < Barrier.Offset->Min ||
                   Target.Offset->Min > Barrier.Offset->Max;
    if (Target.Base && Barrier.Base &&
        (Target.Base != Barrier.Base ||
         (Target.Symbol == Barrier.Symbol && IsApart)))
      continue;
    const auto *Count = dyn_cast<Known>(Init.Operands[1].T);
    MayFit |= !Count || Count->Max >= Callers;
    MayNotFit |= !Count || Count->Min < Callers;
  }
  return !MayFit     ? SiteStatus::Faulty
         : MayNotFit ? SiteStatus::Undecided
                     : SiteStatus::Proved;
}

Verdict Judge::judgeRepeats(const Event &E) {
  auto [Alone, IsNew] = IsAlone.try_emplace(E.Active);
  if (IsNew)
    Alone->second = all_of(Ways.of(E.Active), [&](const Outcome &One) {
      return Conds.possible(One.first).size() == 1;
    });
  if (Alone->second)
    return Verdict::holds();

  bool IsPerObject = E.Op->Rule == Contract::OncePerObject;
  Partition Same = M.T.wholeBlock(), Apart = Same;
  Ignorance Why = Ignorance::RunTimeValue;
  for (const Value &Operand :
       IsPerObject ? E.Operands.take_front() : E.Operands) {
    const Term *Key = M.T.within(Operand.T, E.Active);
    // A handle in each thread's own stack does not tell which object it means.
    if (const Object *Base = baseOf(Key);
        IsPerObject && Base && Base->Kind == Object::Local)
      return Verdict::open("the object is given through a local");
    Same = M.T.refine(Same, M.T.classesOf(Key));
    Apart = M.T.refine(Apart, surelyApart(M.T, Key, Conds.possible(E.Active)));
    if (!agree(Conds.possible(E.Active), M.T.classesOf(Key)))
      Why = std::max(Why, M.T.whyUnknown(Key));
  }

  auto Repeats = [&](const ThreadSet &Threads, Partition Classes) {
    return firstCollision(
        E.Op->Does == Role::StoreTensor
            ? firstOfEachClass(Threads, M.T.refine(Classes, M.T.eachWarp()))
            : Threads,
        Classes);
  };
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (Repeats(A.May, Apart).empty())
      return Verdict::holds();
    if (!A.always([&](const ThreadSet &Threads) {
          return !Repeats(Threads, Same).empty();
        }))
      return Verdict::open(Why);
    ThreadSet Repeating = Repeats(A.example(), Same);
    SiteStatus Status = E.Op->Does == Role::Commit
                            ? judgeRepeatedCommit(E, Repeating.size())
                            : SiteStatus::Faulty;
    if (Status == SiteStatus::Proved && A.isExact())
      return Verdict::holds();
    if (Status != SiteStatus::Faulty)
      return Verdict::open("the barrier's count may be sized for several");
    return Verdict::broken({FaultKind::WrongThreads, A.example(), Repeating});
  });
}

void Judge::judgeAllocators() {
  SmallVector<std::pair<const Event *, unsigned>> Earlier;
  auto Implies = [&](const Event &If, const Event &Then) {
    return all_of(Ways.of(If.Active, Then.Active), [&](const Outcome &One) {
      return !Conds.certain(One.second).empty();
    });
  };
  for (const Event &E : Events) {
    if (E.Op->Does != Role::Allocate ||
        Sites.lookup(E.Site).Status != SiteStatus::Proved)
      continue;
    std::optional<ThreadSet> Threads = Ways.onlySet(E.Active);
    if (!Threads || any_of(Earlier, [&](const auto &Entry) {
          return Entry.first->Active == E.Active;
        }))
      continue;
    unsigned Warp = Threads->first() / WarpSize;
    for (auto [First, FirstWarp] : Earlier)
      if (FirstWarp != Warp && (Implies(E, *First) || Implies(*First, E)))
        worsen(E.Site, E,
               Verdict::broken({FaultKind::MixedAllocators, *Threads, *Threads,
                                FirstWarp, Warp},
                               First->Site));
    Earlier.push_back({&E, Warp});
  }
}

} // namespace cuda_warp
