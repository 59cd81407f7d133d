// Says why code was not analysed, and what to do about it.

#include "checks/Wording.h"

using namespace clang;

namespace cuda_warp {

static std::pair<std::string, StringRef> reasonAndRemedy(const Gap &Unseen) {
  switch (Unseen.Kind) {
  case GapKind::CompileError:
    return {"a compile error hides its code: " + Unseen.Detail,
            "fix this error, or give clang the include paths and macros that "
            "nvcc gets"};
  case GapKind::DefinedElsewhere:
    return {"its definition is not in this unit",
            "run cuda-warp-lint on both units, or put CUDA_WARP_BLOCK_SHAPE on "
            "the definition"};
  case GapKind::HostPass:
    return {"this is a host-only pass, which lacks device code",
            "remove --cuda-host-only, and pass --cuda-gpu-arch"};
  case GapKind::DefaultArchitecture:
    return {"the default architecture, sm_52, hides part of its code",
            "pass the architecture that you build for, such as "
            "--cuda-gpu-arch=sm_90a"};
  case GapKind::NeedsOtherArchitecture:
    return {"'" + Unseen.Detail + "' does not exist on this architecture",
            "pass an architecture that has it, such as "
            "--cuda-gpu-arch=sm_100a"};
  case GapKind::BudgetSpent:
    return {"the " + Unseen.Detail + " budget is spent",
            Unseen.Detail == "step"
                ? "raise the option cuda-warp-linear.StepBudget, or name the "
                  "function as a wrapper with its contract"
                : "simplify this code, or name the function as a wrapper with "
                  "its contract"};
  case GapKind::UnsupportedCode:
    return {Unseen.Detail + " cannot be followed",
            Unseen.Kernel.empty()
                ? "declare the shapes of the kernels that it launches, with "
                  "CUDA_WARP_BLOCK_SHAPE or the BlockShapes option"
                : "use structured control flow here, or name the function as a "
                  "wrapper with its contract"};
  case GapKind::NotInstantiated:
    return {"this unit never instantiates it",
            "instantiate it explicitly, with arguments that you build it with"};
  }
  llvm_unreachable("every gap has its words");
}

Message describe(const Gap &Unseen) {
  auto [Reason, Remedy] = reasonAndRemedy(Unseen);
  std::string Subject = Unseen.Kernel.empty()
                            ? "a kernel launch"
                            : "kernel '" + Unseen.Kernel + "'";
  return {Subject + " was not analysed: " + Reason,
          {{Unseen.CauseLoc.isValid() ? Unseen.CauseLoc : Unseen.Loc,
            Remedy.str()}}};
}

} // namespace cuda_warp
