#include "analysis/kernel/Coverage.h"
#include "analysis/kernel/Places.h"

using namespace clang;

namespace cuda_warp {

static StringRef describe(Ignorance Why) {
  switch (Why) {
  case Ignorance::RunTimeValue:
    return "it depends on a run-time value";
  case Ignorance::Memory:
    return "it depends on a value loaded from memory";
  case Ignorance::Loop:
    return "it depends on a value that a loop changes";
  case Ignorance::EscapedLocal:
    return "it depends on a local whose address escapes";
  case Ignorance::OpaqueCode:
    return "it depends on code that has no body here";
  case Ignorance::SkippedCall:
    return "it depends on a call that is too long to follow";
  }
  llvm_unreachable("every reason has its words");
}

/// Whether the whole block gets here, and that is all that the contract asks.
static bool holdsForAnyShape(const SiteVerdict &Result) {
  const Event &E = *Result.Worst;
  if (Result.Status != SiteStatus::Proved || E.Guards)
    return false;
  return E.Op->Rule == Contract::BlockBarrier ||
         (E.Op->Does == Role::SyncWarp &&
          constantOf(E.Operands[0].T) == UINT32_MAX);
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
  if (!L.Source.Given.isUnknown())
    New.Shape = Shape;
  return New;
}

void addCoverage(Report &Result, const Launch &L, const Run &Real,
                 ArrayRef<const Breach *> Reported) {
  const LaunchShape &Given = L.Source.Given;
  BlockShape Shape = Real.M.Setting.Shape;
  llvm::DenseSet<const CallPath *> Faulty;
  for (const Breach *B : Reported) {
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
      New.ThreadsAreExact = Judged.ThreadsAreExact;
    }
    if (Faulty.contains(Path))
      New.Status = SiteStatus::Faulty;
    else if (!Real.M.Log.isComplete())
      New.Reason = "part of the kernel was not analysed";
    else if (Given.isExact() ? Judged.Status == SiteStatus::Proved
                             : holdsForAnyShape(Judged))
      New.Status = SiteStatus::Proved;
    else if (Given.isUnknown())
      New.Reason = L.Source.Loc.isValid()
                       ? "the block's shape is not known"
                       : "no launch of the kernel is in sight";
    else if (!Given.isExact())
      New.Reason = "the block's size is a run-time value";
    else
      New.Reason = Judged.Reason.empty() ? describe(Judged.Why) : Judged.Reason;
  }

  const SourceManager &Sources = Real.M.U.Context.getSourceManager();
  if (!Given.isUnknown())
    for (const auto &[Condition, Threads] : Real.M.Log.Passing)
      if (!Sources.isInSystemHeader(Condition->getBeginLoc()))
        Result.Guards.push_back({Condition->getSourceRange(), Shape, Threads});
}

} // namespace cuda_warp
