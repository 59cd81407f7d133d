// The contracts on operands: that threads agree on one, or that no two do.

#include "analysis/contracts/Judge.h"
#include "analysis/domain/Object.h"

using namespace llvm;

namespace cuda_warp {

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

Verdict Judge::judgeAgreement(const Event &E, const Value &Operand,
                              unsigned Unit, FaultKind Kind) {
  if (!Operand.T)
    return Verdict::holds();
  const Term *Given = T.within(Operand.T, E.Active);
  Partition Same = T.classesOf(Given);
  if (dissenters(Conds.possible(E.Active), Same, Unit).empty())
    return Verdict::holds();

  auto SurelyDiffering = [&](const ThreadSet &Threads) {
    for (unsigned First = 0; First < T.Threads; First += Unit) {
      ThreadSet Own = Threads & ThreadSet::range(First, First + Unit);
      if (ThreadSet Found = dissenters(Own, surelyApart(T, Given, Own), Unit);
          !Found.empty())
        return Found;
    }
    return ThreadSet();
  };
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (dissenters(A.May, Same, Unit).empty())
      return Verdict::holds();
    if (!A.always(
            [&](const ThreadSet &S) { return !SurelyDiffering(S).empty(); }))
      return Verdict::open(Doubt::OperandMayDiffer, T.whyUnknown(Given));
    return Verdict::broken({Kind, A.example(), SurelyDiffering(A.example())});
  });
}

/// Each caller's commit is one arrival, so a count may be sized for several.
SiteStatus Judge::judgeRepeatedCommit(const MbarrierArrival &Commit,
                                      unsigned Callers) {
  Sum Barrier = T.split(Commit.Mbarrier.T);
  bool MayFit = false, MayNotFit = false;
  for (const Event &E : Events) {
    const auto *Init = E.as<MbarrierInit>();
    if (!Init)
      continue;
    Sum Target = T.split(Init->Mbarrier.T);
    bool IsApart = Target.Offset->Max < Barrier.Offset->Min ||
                   Target.Offset->Min > Barrier.Offset->Max;
    if (Target.Base && Barrier.Base &&
        (Target.Base != Barrier.Base ||
         (Target.Symbol == Barrier.Symbol && IsApart)))
      continue;
    const auto *Count = dyn_cast<Known>(Init->Count.T);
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

  Partition Same = T.wholeBlock(), Apart = Same;
  Imprecision Why = Imprecision::RunTimeValue;
  for (const Value &Operand : E.subjects()) {
    const Term *Key = T.within(Operand.T, E.Active);
    // A handle in each thread's own stack does not tell which object it means.
    if (E.Op->Rule == Contract::OncePerObject && pointsToLocal(Key))
      return Verdict::open(Doubt::ObjectInLocal);
    Same = T.refine(Same, T.classesOf(Key));
    Apart = T.refine(Apart, surelyApart(T, Key, Conds.possible(E.Active)));
    if (!agree(Conds.possible(E.Active), T.classesOf(Key)))
      Why = dominant(Why, T.whyUnknown(Key));
  }

  auto Repeats = [&](const ThreadSet &Threads, Partition Classes) {
    return firstCollision(
        E.Op->Traits & OncePerWarp
            ? firstOfEachClass(Threads, T.refine(Classes, T.eachWarp()))
            : Threads,
        Classes);
  };
  return overOutcomes(E.Active, Never, [&](const Arrivals &A, Cond) {
    if (Repeats(A.May, Apart).empty())
      return Verdict::holds();
    if (!A.always([&](const ThreadSet &Threads) {
          return !Repeats(Threads, Same).empty();
        }))
      return Verdict::open(Doubt::Threads, Why);
    ThreadSet Repeating = Repeats(A.example(), Same);
    const auto *Commit = E.as<MbarrierArrival>();
    SiteStatus Status = Commit ? judgeRepeatedCommit(*Commit, Repeating.size())
                               : SiteStatus::Faulty;
    if (Status == SiteStatus::Proved && A.isExact())
      return Verdict::holds();
    if (Status != SiteStatus::Faulty)
      return Verdict::open(Doubt::CountMayAllowSeveral);
    return Verdict::broken({FaultKind::WrongThreads, A.example(), Repeating});
  });
}

} // namespace cuda_warp
