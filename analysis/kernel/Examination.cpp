#include "analysis/kernel/Examination.h"

using namespace clang;

namespace cuda_warp {

/// The allowance for calls grows by this when a verdict hangs on a skipped one.
static constexpr uint64_t RetryFactor = 50;
/// What it falls to when the condition budget is spent.
static constexpr uint64_t ThriftyAllowances[] = {300, 100};
/// Each guard that lets nobody through costs one more evaluation.
static constexpr unsigned MaxOpenedGuards = 6;

static const SiteVerdict *firstHangingOnCall(const Run &R) {
  for (const auto &[Site, Result] : R.Sites)
    if (Result.Status == SiteStatus::Undecided &&
        Result.Why.Kind == Doubt::Threads &&
        Result.Why.Cause == Imprecision::SkippedCall &&
        !Result.Worst->as<SharedStore>())
      return &Result;
  return nullptr;
}

void Examination::evaluate() {
  Real = std::make_unique<Run>(U, L, Setting, false, Replacements);
  // Index arithmetic asks most of the questions. Without it some sites stay
  // undecided, but the walk gets to its end.
  if (Real->M.Conds.isExhausted()) {
    for (uint64_t Allowance : ThriftyAllowances) {
      Setting.CallAllowance = Allowance;
      Real = std::make_unique<Run>(U, L, Setting, false, Replacements);
      if (!Real->M.Conds.isExhausted())
        break;
    }
    return;
  }
  if (!Real->M.Log.IsComplete || !firstHangingOnCall(*Real))
    return;
  Setting.CallAllowance *= RetryFactor;
  Real = std::make_unique<Run>(U, L, Setting, false, Replacements);
  if (const SiteVerdict *Hanging = firstHangingOnCall(*Real)) {
    const Event &E = *Hanging->Worst;
    Real->M.addGap({GapKind::CallBudget, E.Guards
                                             ? E.Guards->Condition->getExprLoc()
                                             : E.Site->At->getBeginLoc()});
  }
}

bool Examination::needsLinearRun() const {
  if (Setting.Shape.isFlat() || !(L.Kernel->Effects & ReadsX))
    return false;
  return Missing.any() ||
         llvm::any_of(
             Real->Sites,
             [](const auto &Site) { return Site.second.isFaulty(); }) ||
         llvm::any_of(Real->M.Log.Events, takesLaneFromX);
}

void Examination::add(Violation Found) {
  Faulty.insert(Found.Site);
  Violations.push_back(std::move(Found));
}

void Examination::classify(const CallPath *Site, const SiteVerdict &Judged) {
  const Operation *Op = Judged.Worst->Op;
  Violation Found{ownerOf(Op->Rule, Judged.What.Kind), Site, Op, Judged.What,
                  Judged.Related};
  SiteVerdict Cured = Linear ? Linear->Sites.lookup(Site) : SiteVerdict();
  if (Cured.Worst && !Cured.isFaulty()) {
    Found.Guards = misreadGuardsOf(*Cured.Worst);
    Found.IsCuredByLinearId = Cured.isProved() || !Found.Guards.empty() ||
                              hasMisreadOperand(*Cured.Worst);
  }
  if (Found.IsCuredByLinearId)
    Found.Check = CheckKind::Linear;
  // Warps that share a slot for another reason are an ordinary data race.
  if (Op->Rule == Contract::OneValuePerSlot && !Cured.isProved())
    return;
  Found.Selecting = selectingGuardsOf(*Judged.Worst, Real->M.T);
  if (Found.Guards.empty() && isAboutThreads(Found.What.Kind))
    Found.Guards = mainGuardAmong(Found.Selecting, Real->M.T);
  add(std::move(Found));
}

void Examination::findLinearOnlyFaults() {
  OperationSet Explained;
  for (const auto &[Site, Result] : Linear->Sites) {
    const Event &E = *Result.Worst;
    GuardList Guards = Missing[E.Op->Index] && !Result.isFaulty()
                           ? misreadGuardsOf(E)
                           : GuardList();
    if (Guards.empty())
      continue;
    // The guard to show is the one that nobody really passes.
    auto *Main = llvm::find_if(Guards, [&](const Guard *G) {
      return llvm::any_of(Real->M.UnpassedGuards, [&](const Guard &Unpassed) {
        return Unpassed.Condition == G->Condition &&
               Unpassed.IsNegated == G->IsNegated;
      });
    });
    if (Main != Guards.end())
      std::swap(*Main, Guards.front());
    add({CheckKind::Linear,
         Site,
         E.Op,
         {FaultKind::NoThread},
         nullptr,
         Guards,
         true,
         selectingGuardsOf(E, Linear->M.T)});
    Explained.set(E.Op->Index);
  }
  Missing &= ~Explained;

  Judge Shuffles(Linear->M.T, Linear->M.Log);
  for (const Event &E : Linear->M.Log.Events)
    if (std::optional<Fault> What = misreadSourceLane(E, Linear->M.T, Shuffles);
        What && Real->Sites.contains(E.Site) && !isFaulty(E.Site))
      add({CheckKind::Linear, E.Site, E.Op, *What, nullptr, {}, true});
}

/// Lets everyone past each guard that nobody passes, to see whether that guard
/// is why an operation never runs.
void Examination::findExcludedOperations() {
  unsigned Opened = 0;
  // A whole condition comes after its operands, and says more.
  for (const Guard &Unpassed : llvm::reverse(Real->M.UnpassedGuards)) {
    if ((U.Graph.operationsBehind(Unpassed.Frame->Callee, Unpassed.Condition,
                                  !Unpassed.IsNegated) &
         Missing)
            .none())
      continue;
    if (++Opened > MaxOpenedGuards)
      return;
    Scenario Trial = Setting;
    Trial.Opened = &Unpassed;
    Run WithoutGuard(U, L, Trial, false, Replacements);
    for (const Event &E : WithoutGuard.M.Log.Events)
      if (Missing[E.Op->Index]) {
        Missing.reset(E.Op->Index);
        add({CheckKind::Participation,
             E.Site,
             E.Op,
             {FaultKind::NoThread},
             nullptr,
             {&Unpassed}});
      }
  }
}

Examination::Examination(ParsedUnit &U, const Launch &L, BlockShape Shape,
                         ArrayRef<Replacement> Replacements)
    : U(U), L(L), Setting{.Shape = Shape}, Replacements(Replacements) {
  evaluate();
  const Machine &M = Real->M;
  if (M.Log.IsComplete && !M.UnpassedGuards.empty() && L.Source.Given.X) {
    Missing = L.Kernel->Operations & operationsWhere(namesParticipants);
    for (const Event &E : M.Log.Events)
      Missing.reset(E.Op->Index);
  }
  if (needsLinearRun())
    Linear = std::make_unique<Run>(U, L, Setting, true, Replacements);
  for (const auto &[Site, Result] : Real->Sites)
    if (Result.isFaulty())
      classify(Site, Result);
  if (Linear)
    findLinearOnlyFaults();
  if (Missing.any() && L.Source.Given.isExact())
    findExcludedOperations();
}

} // namespace cuda_warp
