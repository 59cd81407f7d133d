#include "dialect/Parts.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace cuda_warp {

StringRef preludeText() {
  return
#include "Prelude.inc"
      ;
}

/// Puts the prelude between clang's CUDA headers and the user's -include files.
static void insertPrelude(Preprocessor &PP) {
  std::string Predefines = PP.getPredefines();
  size_t Wrapper = Predefines.find("__clang_cuda_runtime_wrapper.h");
  if (Wrapper == std::string::npos)
    return;
  // The line markers make it a system header.
  Predefines.insert(Predefines.find('\n', Wrapper) + 1,
                    ("# 1 \"<nvcc built-ins>\" 1 3\n" + preludeText() +
                     sharedMemoryMacros() + "# 1 \"<built-in>\" 2\n")
                        .str());
  PP.setPredefines(std::move(Predefines));
}

/// Nvcc has __float128 in device code, and clang has no flag for that.
static void allowFloat128(TargetInfo &Target) {
  struct Opened : TargetInfo {
    using TargetInfo::HasFloat128;
  };
  Target.*&Opened::HasFloat128 = true;
}

void installDialect(CompilerInstance &Compiler, Repairs *Learned,
                    std::vector<std::string> Instantiations) {
  allowFloat128(Compiler.getTarget());
  // See SharedMemory.cpp.
  Compiler.getLangOpts().GPUAllowDeviceInit = true;
  // Only this mode lets a cast such as (uint32_t)pointer through.
  if (Learned && llvm::any_of(Learned->Known, [](const DialectRepair &Repair) {
        return Repair.Needed == DialectRepair::AllowPointerNarrowing;
      }))
    Compiler.getLangOpts().MicrosoftExt = true;
  Preprocessor &PP = Compiler.getPreprocessor();
  insertPrelude(PP);
  adjustMacros(PP);
  supplyMissingTokens(Compiler, Learned, std::move(Instantiations));
  filterErrors(Compiler, Learned);
}

} // namespace cuda_warp
