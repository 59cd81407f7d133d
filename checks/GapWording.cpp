// Says why code was not analysed, and what to do about it.

#include "checks/Wording.h"

using namespace clang;

namespace cuda_warp {

using Explanation = std::pair<std::string, StringRef>;

static Explanation spent(StringRef Budget) {
  return {("the " + Budget + " budget is spent").str(),
          "simplify this code, or name the function as a wrapper with its "
          "contract"};
}

static Explanation unfollowed(StringRef Construct, const Gap &Unseen) {
  return {(Construct + " cannot be followed").str(),
          Unseen.Kernel.empty()
              ? "declare the shapes of the kernels that it launches, with "
                "CUDA_WARP_BLOCK_SHAPE or the BlockShapes option"
              : "use structured control flow here, or name the function as a "
                "wrapper with its contract"};
}

static bool isAboutTorch(StringRef Error) {
  return Error.ends_with("file not found") &&
         llvm::is_contained({"'torch", "'ATen", "'c10"},
                            Error.split('/').first);
}

static Explanation reasonAndRemedy(const Gap &Unseen) {
  constexpr llvm::StringLiteral FixTheError =
      "fix this error, or give clang the include paths and macros that nvcc "
      "gets";
  switch (Unseen.Kind) {
  case GapKind::CompileError:
    return {"a compile error hides its code: " + Unseen.Detail,
            isAboutTorch(Unseen.Detail) ? "give cuda-warp-lint the project's "
                                          "setup.py with -p, or pass --torch"
                                        : FixTheError};
  case GapKind::InvalidDeclaration:
    return {
        "a compile error hides its code: a declaration that it uses is invalid",
        FixTheError};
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
    return {
        "'" + Unseen.Detail + "' does not exist on this architecture",
        "pass an architecture that has it, such as --cuda-gpu-arch=sm_100a"};
  case GapKind::NotInstantiated:
    return {"this unit never instantiates it",
            "list it in the Instantiations option, with arguments that you "
            "build it with, or lint a unit that instantiates it"};
  case GapKind::BadInstantiation:
    return {"its entry in the Instantiations option does not fit: " +
                Unseen.Detail,
            "correct the entry"};
  case GapKind::NoLaunch:
    return {"no launch is in sight, and it does not tell its block itself",
            "lint the unit that launches it too, or give its block in the "
            "Instantiations option"};
  case GapKind::ShapeUnknown:
    return {"the block of its launch is a run-time value",
            "give the blocks that it is launched with in the Instantiations "
            "option"};
  case GapKind::StepBudget:
    return {spent("step").first,
            "raise the option cuda-warp-linear.StepBudget, or name the "
            "function as a wrapper with its contract"};
  case GapKind::CallDepthBudget:
    return spent("call depth");
  case GapKind::NestingBudget:
    return spent("nesting");
  case GapKind::LoopBudget:
    return spent("loop");
  case GapKind::ConditionBudget:
    return spent("condition");
  case GapKind::CallBudget:
    return spent("call");
  case GapKind::SiteBudget:
    return spent("site");
  case GapKind::UnstructuredGoto:
    return unfollowed("a goto that jumps back, or into a statement", Unseen);
  case GapKind::ComputedGoto:
    return unfollowed("a computed goto", Unseen);
  case GapKind::NestedCase:
    return unfollowed("a case inside another statement", Unseen);
  case GapKind::UnknownStatement:
    return unfollowed("this kind of statement", Unseen);
  case GapKind::IndirectCall:
    return unfollowed("a call whose target is a run-time value", Unseen);
  case GapKind::IndirectLaunch:
    return unfollowed("a kernel that is a run-time value", Unseen);
  case GapKind::BranchOutOfAsm:
    return unfollowed("a branch out of an asm statement", Unseen);
  case GapKind::ReturnInAsm:
    return {
        "where a 'ret' in inline PTX goes depends on inlining",
        "write 'exit' or a C++ return, or make the function __forceinline__"};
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

std::string describeObstacle(const Gap &Unseen) {
  auto [Reason, Remedy] = reasonAndRemedy(Unseen);
  return Reason + "; " + Remedy.str();
}

std::string describeAssumption(const ShapeSource &Source) {
  auto [X, Y, Z] = Source.Given;
  std::string Start =
      "no launch is in sight; assuming blocks of " + BlockShape{X, Y, Z}.str();
  switch (Source.Kind) {
  case ShapeSource::Assertion:
    return Start + ", which the kernel asserts";
  case ShapeSource::Primitive:
    return Start + ", which its CUB primitive is declared for";
  case ShapeSource::LaunchBounds:
    return Start + ", which its launch bounds suggest";
  case ShapeSource::BarrierCounts:
    return Start + ", for which its barriers' counts add up";
  case ShapeSource::AnyBlock:
    return Start + ", as an example";
  default:
    return "";
  }
}

std::string describeUndefinedKernel(StringRef Name) {
  return ("kernel '" + Name +
          "' is not analysed: none of the units that were read defines it")
      .str();
}

std::string describeFailedUnit(StringRef Cause) {
  return ("this file is not analysed: " + Cause).str();
}

} // namespace cuda_warp
