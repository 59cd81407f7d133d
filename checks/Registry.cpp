#include "checks/Registry.h"
#include "checks/WarpCheck.h"

using namespace clang::tidy;

namespace cuda_warp {

static constexpr CheckInfo Checks[] = {
    {CheckKind::Linear, "cuda-warp-linear",
     "An index built from threadIdx.x alone selects the wrong threads of a 2D "
     "or 3D block."},
    {CheckKind::Participation, "cuda-warp-participation",
     "An instruction runs on too many threads, on too few, or on none."},
    {CheckKind::Mask, "cuda-warp-mask",
     "The lanes that run a warp intrinsic are not those of its mask."},
    {CheckKind::Barrier, "cuda-warp-barrier",
     "The threads that reach a barrier cannot complete it."},
    {CheckKind::Bounds, "cuda-warp-bounds",
     "A collective breaks at the ragged edge of the data, or a launch "
     "contradicts its kernel's shape."},
    {CheckKind::Deadlock, "cuda-warp-deadlock",
     "Threads wait at a barrier that can never complete."},
    {CheckKind::Race, "cuda-warp-race",
     "Nothing orders two accesses to shared or tensor memory, and one writes."},
    {CheckKind::Lifetime, "cuda-warp-lifetime",
     "An mbarrier, tensor memory or shared memory is used outside its life."},
    {CheckKind::Unanalyzed, "cuda-warp-unanalyzed",
     "A kernel or a launch could not be analysed."},
};

llvm::ArrayRef<CheckInfo> allChecks() { return Checks; }

llvm::StringRef checkName(CheckKind Kind) {
  return std::ranges::find(Checks, Kind, &CheckInfo::Kind)->Name;
}

void registerChecks(ClangTidyCheckFactories &Factories,
                    const AnalysisHooks &Hooks) {
  // The checks of one unit live and die together, and the analysis with them.
  auto Current = std::make_shared<std::weak_ptr<SharedAnalysis>>();
  for (const CheckInfo &Info : Checks)
    Factories.registerCheckFactory(
        Info.Name, [Kind = Info.Kind, Current,
                    Hooks](llvm::StringRef Name, ClangTidyContext *Context) {
          std::shared_ptr<SharedAnalysis> Analysis = Current->lock();
          if (!Analysis)
            *Current = Analysis =
                std::make_shared<SharedAnalysis>(*Context, Hooks);
          return std::make_unique<WarpCheck>(Name, Context, Kind,
                                             std::move(Analysis));
        });
}

} // namespace cuda_warp
