#include "analysis/fix/Verifier.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

llvm::DenseMap<const CallPath *, Verifier::Standing>
Verifier::standingsOf(const Examination &Exam) {
  llvm::DenseMap<const CallPath *, Standing> Sites;
  for (const auto &[Site, Result] : Exam.real().Sites)
    Sites[Site] = {Result.Status, Result.Worst->Op->Rule, Result.Objects};
  for (const Breach &B : Exam.breaches())
    Sites[B.Site] = {SiteStatus::Faulty, B.Op->Rule,
                     Sites.lookup(B.Site).Objects};
  return Sites;
}

size_t Verifier::remember(const Launch &L, const Examination &Exam) {
  ByKernel[L.Kernel].push_back(Baselines.size());
  Baselines.push_back({&L, Exam.real().M.Setting.Shape, standingsOf(Exam)});
  return Baselines.size() - 1;
}

llvm::SetVector<const FunctionInfo *>
Verifier::kernelsAround(const Rewrite &Change) {
  if (ByPlace.empty())
    for (const FunctionInfo &Info : U.Graph.functions())
      ByPlace[Info.Decl->getLocation()].push_back(&Info);
  llvm::SetVector<const FunctionInfo *> Found;
  for (const FunctionDecl *Edited : Change.EditedFunctions)
    Found.insert_range(ByPlace.lookup(Edited->getLocation()));
  for (size_t Next = 0; Next < Found.size(); ++Next)
    Found.insert_range(Found[Next]->Callers);
  Found.remove_if([](const FunctionInfo *Info) {
    return !Info->Decl->hasAttr<CUDAGlobalAttr>();
  });
  return Found;
}

static bool fitsInArray(const Event &Store, const Conditions &Conds) {
  const auto *Slot = dyn_cast<Sum>(Store.Operands[0].T);
  if (!Slot || Slot->Symbol)
    return false;
  for (unsigned Thread : Conds.possible(Store.Active))
    if (uint64_t((*Slot->Offset)[Thread]) >= Slot->Base->Bits / 8)
      return false;
  return true;
}

std::optional<Fix> Verifier::verify(const Rewrite &Change,
                                    ArrayRef<Place> Cured) {
  Fix Result = Change.Text;
  for (const FunctionInfo *Kernel : kernelsAround(Change)) {
    auto Known = ByKernel.find(Kernel);
    // Nothing shows what the edit does to a kernel whose shape is not known.
    if (Known == ByKernel.end()) {
      Result.IsCertain = false;
      continue;
    }
    for (size_t Index : Known->second) {
      const Baseline &Before = Baselines[Index];
      Examination Exam(U, *Before.What, Before.Shape, Change.Replacements);
      const Run &Real = Exam.real();
      auto After = standingsOf(Exam);
      for (auto [Site, New] : After)
        if (New.Status > SiteStatus::Proved &&
            New.Status > Before.Sites.lookup(Site).Status)
          return std::nullopt;
      for (auto [Site, Old] : Before.Sites) {
        Standing New = After.lookup(Site);
        if (New.Objects < Old.Objects ||
            (New.Status == SiteStatus::Unreached &&
             Old.Rule != Contract::OneValuePerSlot))
          return std::nullopt;
      }
      for (auto [Own, Site] : Cured) {
        if (Own != Index)
          continue;
        // Whether arrivals add up is seldom provable, but the fault is gone.
        if (Standing New = After.lookup(Site);
            New.Status != SiteStatus::Proved &&
            (New.Status != SiteStatus::Undecided ||
             New.Rule != Contract::Arrival))
          return std::nullopt;
        const SiteVerdict &Now = Real.Sites.find(Site)->second;
        if (Now.Worst->Op == &SharedStore)
          Result.IsCertain &= fitsInArray(*Now.Worst, Real.M.Conds);
        if (Place(Own, Site) == Cured.front())
          Result.ThreadsAfter = Now.Threads;
      }
    }
  }
  return Result;
}

} // namespace cuda_warp
