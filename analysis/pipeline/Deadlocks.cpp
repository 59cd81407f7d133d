#include "analysis/pipeline/Deadlocks.h"
#include "analysis/kernel/Places.h"
#include "analysis/pipeline/Trials.h"
#include "analysis/source/Names.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {

/// The call of the outermost function that does nothing but wait.
static const CallPath *outsideWaitHelpers(const CallPath *Site,
                                          CallGraph &Graph) {
  OperationSet Tests;
  for (const Operation &Row : allInstructions())
    Tests[Row.Index] = Row.Does == Action::TestPhase;
  for (; Site->Caller->Caller; Site = Site->Caller) {
    const FunctionDecl *Holder = Site->Caller->Callee;
    OperationSet Own = Graph.infoOf(Holder).Operations;
    if (Own.none() || (Own & ~Tests).any())
      break;
  }
  return Site;
}

Finding describeHang(const ClusterRun &Stopped, const Launch &L) {
  const Hang &Stuck = *Stopped.Stuck;
  CallGraph &Graph = Stopped.Setup.U.Graph;
  auto LocOf = [&](const CallPath *Site) {
    return Site ? SitePath(outsideWaitHelpers(Site, Graph)).userLoc()
                : SourceLocation();
  };
  auto Place = [&](const Party &Some) {
    return PlacedParty{Some.Block, Some.Threads, LocOf(Some.Site)};
  };
  auto PlaceIfAny = [&](const std::optional<Party> &Some) {
    return Some ? std::optional(Place(*Some)) : std::nullopt;
  };

  Deadlock Shown{.HasSeveralBlocks = Stopped.Code.Blocks > 1,
                 .SeesAllSuppliers = Stopped.SeesAllSuppliers,
                 .Laggards = PlaceIfAny(Stuck.Laggards),
                 .NeedsFastCopies = Stuck.NeedsFastCopies};
  for (const Stall &Wait : Stuck.Stalls)
    Shown.Waits.push_back({Place(Wait.Waiters),
                           Stopped.Addresses.nameOf(Wait.Lack.At), Wait.Lack,
                           PlaceIfAny(Wait.NextSupplier),
                           PlaceIfAny(Wait.LastSupplier), LocOf(Wait.Init)});
  for (const Milestone &Past : Stuck.Timeline)
    Shown.Timeline.push_back({Place(Past.Actors), Past.Kind,
                              Stopped.Addresses.nameOf(Past.At), Past.Phase});

  SitePath Path(outsideWaitHelpers(Stuck.Stalls[0].Waiters.Site, Graph));
  Finding Found{.Check = CheckKind::Deadlock,
                .Loc = Path.userLoc(),
                .Shape = Stopped.Code.Shape,
                .Source = L.Source,
                .Witness = witnessOf(Stopped)};
  if (!Path.userStep() && L.Source.Loc.isValid())
    Found.Loc = L.Source.UserCall.isValid() ? L.Source.UserCall : L.Source.Loc;
  if (Path.steps().size() > 1 && locOf(Path.steps().front()) != Path.userLoc())
    Found.Path.push_back({locOf(Path.steps().front()),
                          displayName(Path.steps().front()->Callee)});

  // A change at any of these places may have caused it.
  for (const BlockedWait &Wait : Shown.Waits)
    for (SourceLocation Loc :
         {Wait.Init,
          Wait.NextSupplier ? Wait.NextSupplier->Loc : SourceLocation(),
          Wait.LastSupplier ? Wait.LastSupplier->Loc : SourceLocation()})
      if (Loc.isValid())
        Found.Context.emplace_back(Loc);
  if (isUserCode(L.Kernel->Decl))
    Found.Context.push_back(L.Kernel->Decl->getSourceRange());
  Found.Hang = std::move(Shown);
  return Found;
}

std::optional<Violation> countInThreads(const BlockedWait &Wait,
                                        const CallPath *Site, Run &Walk) {
  const MbarrierState &State = Wait.Lack.State;
  const Event *Arrival = Walk.Sites.lookup(Site).Worst;
  uint64_t Arrivals = State.Count - State.Pending;
  if (!Arrival || Arrival->Op->Rule != Contract::Arrival || State.Phase ||
      uint64_t(State.Count) != Arrivals * WarpSize || !Wait.LastSupplier ||
      Wait.LastSupplier->Threads.size() !=
          Wait.LastSupplier->Threads.warpCount())
    return std::nullopt;
  Violation Found{CheckKind::Barrier,
                  Site,
                  Arrival->Op,
                  {FaultKind::ArrivalCount,
                   Outcomes(Walk.M.T).picture(Arrival->Active),
                   {},
                   uint64_t(State.Count),
                   Arrivals}};
  Found.Selecting = selectingGuardsOf(*Arrival, Walk.M.T);
  Found.Guards = mainGuardAmong(Found.Selecting, Walk.M.T);
  return Found;
}

} // namespace cuda_warp
