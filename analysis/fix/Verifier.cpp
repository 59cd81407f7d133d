#include "analysis/fix/Verifier.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {

/// A launch is evaluated once for each of this many fixes. More are tried
/// together, and in halves if that does harm, so that time stays linear.
static constexpr unsigned MaxSingleTrials = 8, MaxJointTrials = 16;

Verifier::Standings Verifier::standingsOf(const Examination &Exam) {
  Standings Sites;
  for (const auto &[Site, Result] : Exam.real().Sites)
    Sites[Site] = {Result.Status, Result.Worst->Op->Rule, Result.Objects};
  for (const Violation &B : Exam.violations())
    Sites[B.Site] = {SiteStatus::Faulty, B.Op->Rule,
                     Sites.lookup(B.Site).Objects};
  return Sites;
}

size_t Verifier::remember(const Launch &L, const Examination &Exam) {
  ByKernel[L.Kernel].push_back(Baselines.size());
  Baselines.push_back({&L, Exam.real().M.Setting.Shape, standingsOf(Exam)});
  return Baselines.size() - 1;
}

ArrayRef<const FunctionInfo *>
Verifier::kernelsAround(const FunctionDecl *Edited) {
  auto [Kernels, IsNew] = Around.try_emplace(Edited);
  if (!IsNew)
    return Kernels->second;
  if (ByPlace.empty())
    for (const FunctionInfo &Info : U.Graph.functions())
      ByPlace[Info.Decl->getLocation()].push_back(&Info);
  llvm::SetVector<const FunctionInfo *> Found;
  Found.insert_range(ByPlace.lookup(Edited->getLocation()));
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Found.insert_range(Found[Next]->Callers);
    if (Found[Next]->Decl->hasAttr<CUDAGlobalAttr>())
      Kernels->second.push_back(Found[Next]);
  }
  return Kernels->second;
}

static bool fitsInArray(const Event &Store, const Conditions &Conds) {
  const auto *Slot = dyn_cast<Sum>(Store.as<SharedStore>()->Slot.T);
  if (!Slot || Slot->Symbol)
    return false;
  for (unsigned Thread : Conds.possible(Store.Active))
    if (uint64_t((*Slot->Offset)[Thread]) >= Slot->Base->Bits / 8)
      return false;
  return true;
}

bool Verifier::isHarmed(const Standings &Before, const Standings &After) {
  for (auto [Site, New] : After)
    if (New.Status != SiteStatus::Proved &&
        severityOf(New.Status) > severityOf(Before.lookup(Site).Status))
      return true;
  return llvm::any_of(Before, [&](const auto &Entry) {
    Standing Old = Entry.second, New = After.lookup(Entry.first);
    return New.Objects < Old.Objects || (New.Status == SiteStatus::Unreached &&
                                         Old.Rule != Contract::OneValuePerSlot);
  });
}

void Verifier::tryTogether(size_t Index, std::vector<Candidate *> Group,
                           unsigned &TrialsLeft) {
  llvm::erase_if(Group, std::mem_fn(&Candidate::IsRejected));
  if (Group.empty() || !TrialsLeft) {
    for (Candidate *Untried : Group)
      Untried->IsRejected = true;
    return;
  }
  --TrialsLeft;
  std::vector<Replacement> Replacements;
  for (const Candidate *One : Group)
    llvm::append_range(Replacements, One->Change.Replacements);
  const Baseline &Before = Baselines[Index];
  Examination Exam(U, *Before.What, Before.Shape, Replacements);
  Standings After = standingsOf(Exam);
  if (isHarmed(Before.Sites, After)) {
    auto Middle = Group.begin() + Group.size() / 2;
    Group[0]->IsRejected = Group.size() == 1;
    tryTogether(Index, {Group.begin(), Middle}, TrialsLeft);
    return tryTogether(Index, {Middle, Group.end()}, TrialsLeft);
  }

  for (Candidate *One : Group)
    for (auto [Own, Site] : One->Cures) {
      if (Own != Index)
        continue;
      // Whether arrivals add up is seldom provable, but the fault is gone.
      Standing New = After.lookup(Site);
      if (New.Status != SiteStatus::Proved &&
          (New.Status != SiteStatus::Undecided ||
           New.Rule != Contract::Arrival)) {
        One->IsRejected = true;
        break;
      }
      const SiteVerdict &Now = Exam.real().Sites.find(Site)->second;
      if (const auto *Store = Now.Worst->as<SharedStore>()) {
        // Slots that are not known to be equal are not known to differ either.
        const Opaque *Unknown = Exam.real().M.T.split(Store->Slot.T).Symbol;
        One->IsRejected |= Unknown && !Unknown->Classes->isConstant();
        One->Change.Text.IsCertain &=
            fitsInArray(*Now.Worst, Exam.real().M.Conds);
      }
      if (Place(Own, Site) == One->Cures.front())
        One->Change.Text.ThreadsAfter = Now.Threads;
    }
  // The others may have passed only because of an edit that is now dropped.
  if (llvm::any_of(Group, std::mem_fn(&Candidate::IsRejected)))
    tryTogether(Index, std::move(Group), TrialsLeft);
}

void Verifier::verify(ArrayRef<Candidate *> All) {
  llvm::MapVector<const FunctionInfo *, llvm::SetVector<Candidate *>> Touched;
  for (Candidate *One : All)
    for (const FunctionDecl *Edited : One->Change.EditedFunctions)
      for (const FunctionInfo *Kernel : kernelsAround(Edited)) {
        Touched[Kernel].insert(One);
        // Nothing shows what the edit does to a kernel whose shape is not
        // known.
        One->Change.Text.IsCertain &= ByKernel.contains(Kernel);
      }

  for (const auto &[Kernel, Group] : Touched)
    for (size_t Index : ByKernel.lookup(Kernel)) {
      unsigned TrialsLeft = MaxJointTrials;
      if (Group.size() > MaxSingleTrials)
        tryTogether(Index, {Group.begin(), Group.end()}, TrialsLeft);
      else
        for (Candidate *One : Group)
          tryTogether(Index, {One}, TrialsLeft);
    }
}

} // namespace cuda_warp
