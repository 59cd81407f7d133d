#include "analysis/kernel/Findings.h"
#include "analysis/kernel/Places.h"

using namespace clang;

namespace cuda_warp {

FindingSet::Draft *FindingSet::findSame(const Finding &Found,
                                        SourceLocation Cause) {
  // One guard is one fault, whatever stands under it, unless it is also wrong
  // for other threads in another way.
  for (Draft *Old : ByCause.lookup(Cause))
    if (Found.Check == CheckKind::Linear
            ? Old->What.Check == CheckKind::Linear
            : Old->What.Check == CheckKind::Linear ||
                  Old->What.Rule == Found.Rule ||
                  Old->What.What.Threads == Found.What.Threads)
      return Old;
  return nullptr;
}

void FindingSet::add(const Launch &L, const Examination &Exam,
                     ArrayRef<const Breach *> Breaches) {
  size_t Index = Fixes.remember(L, Exam);
  size_t FirstNew = Drafts.size();
  llvm::DenseMap<const Draft *, SmallVector<const Breach *, 2>> Groups;
  llvm::DenseSet<const CallPath *> OtherHalves;
  for (const Breach *B : Breaches) {
    if (B->What.Kind == FaultKind::SplitBarrier) {
      OtherHalves.insert(B->Related);
      if (OtherHalves.contains(B->Site))
        continue;
    }
    Finding Found = describeBreach(*B, L, Exam.real().M.Setting.Shape);
    SourceLocation Cause = Found.Guards.empty() ? SitePath(B->Site).userLoc()
                                                : Found.Guards[0].getBegin();
    Draft *Same = findSame(Found, Cause);
    if (!Same) {
      Same = &Drafts.emplace_back(Draft{std::move(Found), Cause});
      ByCause[Cause].push_back(Same);
    }
    if (B->AsLinear) {
      Same->Places.push_back({Index, B->Site});
      Groups[Same].push_back(B);
    }
  }
  for (Draft &New : llvm::drop_begin(Drafts, FirstNew))
    if (auto Group = Groups.find(&New); Group != Groups.end())
      New.Change = planRewrite(Exam, Group->second);
}

std::vector<Finding> FindingSet::finish() {
  std::vector<Finding> Findings;
  for (Draft &One : Drafts) {
    if (One.What.Check != CheckKind::Linear &&
        llvm::any_of(ByCause[One.Cause], [](const Draft *Other) {
          return Other->What.Check == CheckKind::Linear;
        }))
      continue;
    if (One.Change)
      One.What.Repair = Fixes.verify(*One.Change, One.Places);
    Findings.push_back(One.What);
  }
  return Findings;
}

} // namespace cuda_warp
