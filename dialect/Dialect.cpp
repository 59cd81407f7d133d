#include "dialect/Parts.h"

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

void installDialect(CompilerInstance &Compiler, Repairs *Learned) {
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
  supplyMissingTokens(PP, Learned);
  filterErrors(PP, Learned);
}

} // namespace cuda_warp
