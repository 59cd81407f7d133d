#include "analysis/kernel/Coverage.h"
#include "analysis/kernel/Places.h"

using namespace clang;

namespace cuda_warp {

/// Whether the whole block gets here, and that is all that the contract asks.
static bool holdsForAnyShape(const SiteVerdict &Result) {
  const Event &E = *Result.Worst;
  if (Result.Status != SiteStatus::Proved || E.Guards)
    return false;
  if (E.Op->Rule == Contract::BlockBarrier)
    return !(E.as<BarrierUse>()->Number.From & FromThread);
  return E.Op->Does == Action::SyncWarp &&
         constantOf(E.as<WarpExchange>()->Mask.T) == UINT32_MAX;
}

static Site siteAt(const CallPath *Path, const Operation &Op, const Launch &L,
                   BlockShape Shape) {
  SitePath Calls(Path);
  Site New{.Kernel = L.Kernel->Decl->getNameAsString(),
           .Operation = Calls.nameOf(Op),
           .Rule = Op.Rule,
           .Loc = Calls.userLoc(),
           .OperationLoc = locOf(Calls.steps().back())};
  for (const CallPath *Step : Calls.steps())
    New.Calls.push_back(Step->At->getSourceRange());
  if (!L.Source.Given.isUnknown() && L.Source.Kind != ShapeSource::AnyBlock)
    New.Shape = Shape;
  return New;
}

/// The sites that keep their contract in each shape that \p L can have, where
/// its run-time extents leave few enough to try them all.
static llvm::DenseSet<const CallPath *> provedInEveryShape(const Launch &L,
                                                           const Run &Real) {
  llvm::DenseSet<const CallPath *> Proved;
  if (L.Source.Given.isExact() || L.Source.Given.isUnknown())
    return Proved;
  std::vector<BlockShape> Shapes = everyShapeOf(L);
  if (Shapes.empty() ||
      Real.M.T.Steps * Shapes.size() > Real.M.U.Options.StepBudget)
    return Proved;
  for (const auto &[Path, Judged] : Real.Sites)
    if (Judged.isProved() && !holdsForAnyShape(Judged))
      Proved.insert(Path);
  for (BlockShape Shape : Shapes) {
    if (Proved.empty())
      break;
    Run Other(Real.M.U, L,
              {.Shape = Shape, .CallAllowance = Real.M.Setting.CallAllowance});
    if (!Other.M.Log.IsComplete)
      Proved.clear();
    for (const auto &[Path, Judged] : Other.Sites)
      if (!Judged.isProved())
        Proved.erase(Path);
  }
  return Proved;
}

void addCoverage(Report &Result, const Launch &L, const Run &Real,
                 ArrayRef<const Violation *> Reported,
                 const llvm::DenseMap<const CallPath *, bool> &Played) {
  bool IsAnyBlock = L.Source.Kind == ShapeSource::AnyBlock;
  const LaunchShape Given = IsAnyBlock ? LaunchShape() : L.Source.Given;
  bool IsCertain = Given.isExact() && !L.Source.isAssumed();
  llvm::DenseSet<const CallPath *> AlwaysProved = provedInEveryShape(L, Real);
  BlockShape Shape = Real.M.Setting.Shape;
  llvm::DenseSet<const CallPath *> Faulty;
  for (const Violation *B : Reported) {
    Faulty.insert(B->Site);
    if (Real.Sites.contains(B->Site))
      continue;
    Site &Unreached =
        Result.Sites.emplace_back(siteAt(B->Site, *B->Op, L, Shape));
    Unreached.Status = SiteStatus::Faulty;
    Unreached.ThreadsAreExact = true;
  }

  for (const auto &[Path, Judged] : Real.Sites) {
    const Operation &Op = *Judged.Worst->Op;
    // An ordinary store is a site only when it is a fault.
    if (Op.Rule == Contract::OneValuePerSlot && !Faulty.contains(Path))
      continue;
    Site &New = Result.Sites.emplace_back(siteAt(Path, Op, L, Shape));
    if (New.Shape) {
      New.Threads = Judged.Threads;
      New.Objects = Judged.Objects;
      New.ThreadsAreExact = Judged.ThreadsAreExact;
    }
    if (Faulty.contains(Path))
      New.Status = SiteStatus::Faulty;
    else if (!Real.M.Log.IsComplete)
      New.Reason = Doubt{Doubt::KernelIncomplete};
    else if (IsCertain
                 ? Judged.isProved()
                 : holdsForAnyShape(Judged) || AlwaysProved.contains(Path))
      New.Status = SiteStatus::Proved;
    else if ((Given.isExact() && Judged.isProved()) ||
             (Played.lookup(Path) && Op.Rule != Contract::BlockBarrier))
      New.Status = SiteStatus::Checked;
    else if (Given.isUnknown())
      New.Reason =
          Doubt{L.Source.Loc.isValid() && !IsAnyBlock ? Doubt::ShapeUnknown
                                                      : Doubt::NoLaunch};
    else
      New.Reason = Given.isExact() ? Judged.Why : Doubt{Doubt::SizeUnknown};
  }

  const SourceManager &Sources = Real.M.U.Context.getSourceManager();
  if (!Given.isUnknown())
    for (const auto &[Condition, Threads] : Real.M.Passing)
      if (!Sources.isInSystemHeader(Condition->getBeginLoc()))
        Result.Guards.push_back({Condition->getSourceRange(), Shape, Threads});
}

} // namespace cuda_warp
