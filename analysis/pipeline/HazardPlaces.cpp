#include "analysis/pipeline/HazardPlaces.h"
#include "analysis/kernel/Places.h"
#include "analysis/pipeline/Trials.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {

static PlacedAccess place(const Accessor &Who) {
  SitePath Path(Who.Site);
  SourceLocation Call = locOf(Path.steps().front());
  return {Who, Path.userLoc(),
          Call == Path.userLoc() ? SourceLocation() : Call};
}

Finding placeHazard(const ClusterRun &Made, const Hazard &Fault,
                    const Launch &L) {
  PlacedHazard Shown{.What = Fault,
                     .At = place(Fault.At),
                     .HasSeveralBlocks =
                         Made.Code.ClusterSize > 1 || Fault.At.Block};
  Shown.What.Reads.clear();
  std::tie(Shown.Element, Shown.ByteInElement) =
      Made.Addresses.elementAt(Fault.Offset);
  if (Fault.Kind == HazardKind::WarpSlotIndex)
    Shown.Element = StringRef(Shown.Element).split('[').first.str();
  Finding Found{.Check =
                    isRace(Fault.Kind) ? CheckKind::Race : CheckKind::Lifetime,
                .Loc = Shown.At.Loc,
                .Shape = Made.Code.Shape,
                .Source = L.Source,
                .Witness = witnessOf(Made)};
  if (Fault.Earlier)
    Shown.Earlier = place(*Fault.Earlier);
  if (!SitePath(Fault.At.Site).userStep() && L.Source.Loc.isValid())
    Found.Loc = L.Source.UserCall.isValid() ? L.Source.UserCall : L.Source.Loc;
  // A barrier that has been deleted anywhere in the kernel may be the cause.
  if (Shown.Earlier)
    Found.Context.emplace_back(Shown.Earlier->Loc);
  for (const CallPath *Step = Fault.At.Site->Caller; Step; Step = Step->Caller)
    if (isUserCode(Step->Callee))
      Found.Context.push_back(Step->Callee->getSourceRange());
  Found.Misuse = std::move(Shown);
  return Found;
}

} // namespace cuda_warp
