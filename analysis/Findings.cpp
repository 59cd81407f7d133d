#include "analysis/Findings.h"
#include "analysis/kernel/Places.h"

using namespace clang;

namespace cuda_warp {

FindingSet::Draft *FindingSet::findSame(const Finding &Found,
                                        SourceLocation Cause) {
  // A fault of every input says more than one that needs a witness.
  for (Draft *Old : ByCause.lookup(Cause))
    Old->IsSuperseded = Old->What.Witness && !Old->What.Hang;
  llvm::erase_if(ByCause[Cause], std::mem_fn(&Draft::IsSuperseded));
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
                     ArrayRef<const Violation *> Violations) {
  size_t Index = Fixes.remember(L, Exam);
  size_t FirstNew = Drafts.size();
  llvm::DenseMap<const Draft *, SmallVector<const Violation *, 2>> Groups;
  llvm::DenseSet<const CallPath *> OtherHalves;
  for (const Violation *B : Violations) {
    if (B->Related && B->Op->Rule == Contract::BlockBarrier) {
      OtherHalves.insert(B->Related);
      if (OtherHalves.contains(B->Site))
        continue;
    }
    Finding Found = describeViolation(*B, L, Exam.real().M.Setting.Shape);
    SourceLocation Cause = Found.Guards.empty() ? SitePath(B->Site).userLoc()
                                                : Found.Guards[0].getBegin();
    Draft *Same = findSame(Found, Cause);
    if (!Same) {
      OtherPlaces.addTo(Found, *B);
      Same = &Drafts.emplace_back(Draft{std::move(Found), Cause});
      ByCause[Cause].push_back(Same);
    }
    if (B->IsCuredByLinearId) {
      Same->Repair.Cures.push_back({Index, B->Site});
      Groups[Same].push_back(B);
    }
  }
  std::vector<Draft *> Planned;
  std::vector<SmallVector<const Violation *, 2>> Wanted;
  for (Draft &New : llvm::drop_begin(Drafts, FirstNew))
    if (auto Group = Groups.find(&New); Group != Groups.end()) {
      Planned.push_back(&New);
      Wanted.push_back(std::move(Group->second));
    }
  if (Planned.empty())
    return;
  for (auto [New, Change] : llvm::zip(Planned, planRewrites(Exam, Wanted)))
    if (Change) {
      New->Repair.Change = std::move(*Change);
      New->Repair.IsRejected = false;
    }
}

void FindingSet::add(const Launch &L, BlockShape Shape,
                     const RaggedFault &Ragged) {
  Finding Found = describeViolation(Ragged.What, L, Shape);
  SourceLocation Cause = Found.Guards[0].getBegin();
  if (!ByCause[Cause].empty())
    return;
  Found.Witness = Ragged.Shown->input();
  if (Ragged.LaunchLoc.isValid() && Ragged.LaunchLoc != L.Source.Loc)
    Found.Source = {ShapeSource::Launch, Ragged.LaunchLoc, L.Source.Given};
  OtherPlaces.addTo(Found, Ragged.What);
  ByCause[Cause].push_back(
      &Drafts.emplace_back(Draft{std::move(Found), Cause}));
}

void FindingSet::add(Finding Found) {
  // One helper, such as an operator, can take part in the races of many
  // kernels.
  SourceLocation Cause = Found.Misuse && Found.Misuse->At.Call.isValid()
                             ? Found.Misuse->At.Call
                             : Found.Loc;
  if (ByCause[Cause].empty())
    ByCause[Cause].push_back(
        &Drafts.emplace_back(Draft{std::move(Found), Cause}));
}

std::vector<Finding> FindingSet::finish() {
  std::vector<Verifier::Candidate *> Repairs;
  for (Draft &One : Drafts)
    if (!One.Repair.IsRejected)
      Repairs.push_back(&One.Repair);
  Fixes.verify(Repairs);

  std::vector<Finding> Findings;
  for (Draft &One : Drafts) {
    if (One.IsSuperseded)
      continue;
    if (One.What.Check != CheckKind::Linear &&
        llvm::any_of(ByCause[One.Cause], [](const Draft *Other) {
          return Other->What.Check == CheckKind::Linear;
        }))
      continue;
    if (!One.Repair.IsRejected)
      One.What.Repair = One.Repair.Change.Text;
    Findings.push_back(One.What);
  }
  return Findings;
}

} // namespace cuda_warp
