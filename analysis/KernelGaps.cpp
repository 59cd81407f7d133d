#include "analysis/KernelGaps.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {

void KernelGaps::add(KernelRecord &Record, const Launch &L, Gap Unseen) {
  const ShapeSource &Source = L.Source;
  bool IsIdle = Unseen.Kind == GapKind::NoLaunch;
  bool IsLaunched = Source.Loc.isValid() && !Source.isFromKernel();
  bool IsAtKernel =
      isUserCode(L.Kernel->Decl) && Unseen.Kind != GapKind::ShapeUnknown;
  Unseen.Kernel = Record.Name;
  Unseen.Loc = IsAtKernel || IsIdle        ? Record.Loc
               : Source.UserCall.isValid() ? Source.UserCall
               : IsLaunched ? Source.Loc
                            : userInstantiationOf(L.Kernel->Decl);
  if (Unseen.Loc.isInvalid())
    Unseen.Loc = Record.Loc;
  // A note in the user's code takes the warning past the header filter.
  if (IsIdle)
    Unseen.CauseLoc = userInstantiationOf(L.Kernel->Decl);
  if (!Record.Obstacle || Record.Obstacle->Kind == GapKind::NoLaunch)
    Record.Obstacle = Unseen;

  bool IsWarning = IsStrict || Unseen.isLostCode() ||
                   (IsLaunched && Unseen.Kind != GapKind::ShapeUnknown);
  if (IsWarning && Places.emplace(Unseen.Loc, IsIdle).second)
    Result.Gaps.push_back(std::move(Unseen));
}

} // namespace cuda_warp
