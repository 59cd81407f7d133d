#include "analysis/kernel/Examination.h"
#include "analysis/models/Libraries.h"

using namespace clang;

namespace cuda_warp {

/// The allowance for calls grows by this when a verdict hangs on a skipped one.
static constexpr uint64_t RetryFactor = 50;
/// Each guard that lets nobody through costs one more evaluation.
static constexpr unsigned MaxOpenedGuards = 6;

Run::Run(Unit &U, const Launch &L, Scenario Setting)
    : M(U, std::move(Setting)) {
  Evaluator(M).run(L.Kernel->Decl, argumentsOf(L, M.Setting.Shape));
  if (!M.Conds.isExhausted())
    Sites = Judge(M).run();
  if (!M.Conds.isExhausted())
    return;
  Sites.clear();
  if (M.Log.isComplete())
    M.Log.Gaps.push_back({GapKind::BudgetSpent, {}, "", "condition"});
}

static const SiteVerdict *firstHangingOnCall(const Run &R) {
  for (const auto &[Site, Result] : R.Sites)
    if (Result.Status == SiteStatus::Undecided && Result.Reason.empty() &&
        Result.Why == Ignorance::SkippedCall &&
        Result.Worst->Op->Rule != Contract::OneValuePerSlot)
      return &Result;
  return nullptr;
}

void Examination::evaluate() {
  Real = std::make_unique<Run>(U, L, Setting);
  if (!Real->M.Log.isComplete() || !firstHangingOnCall(*Real))
    return;
  Setting.CallAllowance *= RetryFactor;
  Real = std::make_unique<Run>(U, L, Setting);
  if (const SiteVerdict *Hanging = firstHangingOnCall(*Real))
    Real->M.Log.Gaps.push_back(
        {GapKind::BudgetSpent,
         {},
         "",
         "call",
         Hanging->Worst->Guards
             ? Hanging->Worst->Guards->Condition->getExprLoc()
             : Hanging->Worst->Site->At->getBeginLoc()});
}

bool Examination::needsLinearRun() const {
  if (Setting.Shape.isFlat() || !(L.Kernel->Effects & ReadsX))
    return false;
  return Missing ||
         llvm::any_of(
             Real->Sites,
             [](const auto &Site) { return Site.second.isFaulty(); }) ||
         llvm::any_of(Real->M.Log.Events, [](const Event &E) {
           return E.Op->Does == Role::Shuffle && E.Operands.size() > 1 &&
                  E.Operands[1].From & LaneOfX;
         });
}

/// The guards on an x-only index, outermost first. A bounds check against a
/// run-time size is none of the author's ways to pick threads, so it only
/// counts when nothing else does.
static SmallVector<const Guard *, 2> misreadGuardsOf(const Event &E) {
  SmallVector<const Guard *, 2> Picking, Bounding;
  for (const Guard *G = E.Guards; G; G = G->Outer)
    if (G->From & Misread)
      (G->From & Picked ? Picking : Bounding).push_back(G);
  SmallVector<const Guard *, 2> &Found = Picking.empty() ? Bounding : Picking;
  std::ranges::reverse(Found);
  // The test that chose a role says more than the `else`s before it.
  if (auto *Chosen = llvm::find_if_not(Found, std::mem_fn(&Guard::IsNegated));
      Chosen != Found.end())
    std::rotate(Found.begin(), Chosen, Chosen + 1);
  return Found;
}

/// The innermost guard that turns threads away, in the user's code if one is.
static SmallVector<const Guard *, 2> selectingGuardOf(const Event &E) {
  const Guard *InLibrary = nullptr;
  for (const Guard *G = E.Guards; G; G = G->Outer) {
    if (G->Before == G->After)
      continue;
    if (isUserCode(G->Frame->Callee))
      return {G};
    InLibrary = InLibrary ? InLibrary : G;
  }
  return SmallVector<const Guard *, 2>(InLibrary ? 1 : 0, InLibrary);
}

static CheckKind ownerOf(Contract Rule) {
  if (Rule <= Contract::WholeWarpgroups)
    return CheckKind::Participation;
  if (Rule == Contract::MaskedLanes)
    return CheckKind::Mask;
  return Rule <= Contract::Arrival ? CheckKind::Barrier : CheckKind::Linear;
}

/// Whether the fault lies in who arrives, and not in an operand.
static bool isAboutThreads(FaultKind Kind) {
  return llvm::is_contained({FaultKind::WrongThreads,
                             FaultKind::MaskedLanesAbsent,
                             FaultKind::PartialBarrier, FaultKind::SplitBarrier,
                             FaultKind::ArrivalCount},
                            Kind);
}

void Examination::classify(const CallPath *Site, const SiteVerdict &Faulty) {
  const Operation *Op = Faulty.Worst->Op;
  Breach Found{ownerOf(Op->Rule), Site, Op, Faulty.What, Faulty.Related};
  SiteVerdict Cured = Linear ? Linear->Sites.lookup(Site) : SiteVerdict();
  if (Cured.Worst && !Cured.isFaulty()) {
    Found.Guards = misreadGuardsOf(*Cured.Worst);
    if (Cured.Status == SiteStatus::Proved || !Found.Guards.empty() ||
        llvm::any_of(Cured.Worst->Operands, std::mem_fn(&Value::isMisread))) {
      Found.Check = CheckKind::Linear;
      Found.AsLinear = Cured.Worst;
    }
  }
  // Warps that share a slot for another reason are an ordinary data race.
  if (Op->Rule == Contract::OneValuePerSlot &&
      Cured.Status != SiteStatus::Proved)
    return;
  if (Found.Guards.empty() && isAboutThreads(Found.What.Kind))
    Found.Guards = selectingGuardOf(*Faulty.Worst);
  Breaches.push_back(std::move(Found));
}

void Examination::findLinearOnlyFaults() {
  OperationSet Explained = 0;
  for (const auto &[Site, Result] : Linear->Sites) {
    const Event &E = *Result.Worst;
    if (!(bitOf(*E.Op) & Missing) || Result.isFaulty())
      continue;
    if (auto Guards = misreadGuardsOf(E); !Guards.empty()) {
      // The guard to show is the one that nobody really passes.
      auto *Main = llvm::find_if(Guards, [&](const Guard *G) {
        return llvm::any_of(Real->M.Log.Refusals, [&](const Guard &Refusal) {
          return Refusal.Condition == G->Condition &&
                 Refusal.IsNegated == G->IsNegated;
        });
      });
      if (Main != Guards.end())
        std::swap(*Main, Guards.front());
      Breaches.push_back({CheckKind::Linear,
                          Site,
                          E.Op,
                          {FaultKind::NoThread},
                          nullptr,
                          Guards,
                          &E});
      Explained |= bitOf(*E.Op);
    }
  }
  Missing &= ~Explained;

  Judge Shuffles(Linear->M);
  for (const Event &E : Linear->M.Log.Events)
    if (std::optional<Fault> What = Shuffles.misreadSourceLane(E);
        What && Real->Sites.contains(E.Site) && !isFaulty(E.Site))
      Breaches.push_back(
          {CheckKind::Linear, E.Site, E.Op, *What, nullptr, {}, &E});
}

/// Lets everyone past each guard that nobody passes, to see whether that guard
/// is why an operation never runs.
void Examination::findExcludedOperations() {
  unsigned Opened = 0;
  // A whole condition comes after its operands, and says more.
  for (const Guard &Refusal : llvm::reverse(Real->M.Log.Refusals)) {
    if (!(U.Graph.operationsBehind(Refusal.Frame->Callee, Refusal.Condition,
                                   !Refusal.IsNegated) &
          Missing))
      continue;
    if (++Opened > MaxOpenedGuards)
      return;
    Scenario Trial = Setting;
    Trial.Opened = &Refusal;
    Machine M(U, std::move(Trial));
    Evaluator(M).run(L.Kernel->Decl, argumentsOf(L, Setting.Shape));
    for (const Event &E : M.Log.Events) {
      if (!(bitOf(*E.Op) & Missing))
        continue;
      Missing &= ~bitOf(*E.Op);
      Breaches.push_back({CheckKind::Participation,
                          E.Site,
                          E.Op,
                          {FaultKind::NoThread},
                          nullptr,
                          {&Refusal}});
    }
  }
}

Examination::Examination(Unit &U, const Launch &L, BlockShape Shape,
                         std::vector<Replacement> Replacements)
    : U(U), L(L),
      Setting{.Shape = Shape, .Replacements = std::move(Replacements)} {
  evaluate();
  const Trace &Log = Real->M.Log;
  if (Log.isComplete() && !Log.Refusals.empty() && L.Source.Given.X) {
    Missing = L.Kernel->Operations & operationsThatNameParticipants();
    for (const Event &E : Log.Events)
      Missing &= ~bitOf(*E.Op);
  }
  if (needsLinearRun()) {
    Scenario AsLinear = Setting;
    AsLinear.ReadsXAsLinear = true;
    Linear = std::make_unique<Run>(U, L, std::move(AsLinear));
  }
  for (const auto &[Site, Result] : Real->Sites)
    if (Result.isFaulty())
      classify(Site, Result);
  if (Linear)
    findLinearOnlyFaults();
  if (Missing && L.Source.Given.isExact())
    findExcludedOperations();
}

bool Examination::isFaulty(const CallPath *Site) const {
  return llvm::any_of(Breaches,
                      [&](const Breach &B) { return B.Site == Site; });
}

} // namespace cuda_warp
