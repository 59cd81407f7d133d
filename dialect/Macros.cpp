#include "dialect/Parts.h"

using namespace clang;

namespace cuda_warp {
namespace {

class MacroAdjuster : public PPCallbacks {
public:
  explicit MacroAdjuster(Preprocessor &PP)
      : PP(PP), Nvcc(PP.getIdentifierInfo("__NVCC__")),
        PoseAsNvcc(PP.getIdentifierInfo(PoseAsNvccMacro)) {}

  /// CUTLASS turns its Blackwell kernels off when it has recognised clang.
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Name.getIdentifierInfo()->isStr("CUTLASS_CLANG_CUDA"))
      undefine(Name.getIdentifierInfo(), Name.getEndLoc());
  }

  /// Kernels often stand under '#ifdef __NVCC__'. System headers must not see
  /// that macro: the toolkit's would use built-ins that clang lacks.
  void LexedFileChanged(FileID Entered, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation Loc) override {
    if (!PP.isMacroDefined(PoseAsNvcc))
      return;
    bool Wanted = !SrcMgr::isSystem(Kind) && !isInCccl(Entered);
    if (Wanted == PP.isMacroDefined(Nvcc))
      return;
    Loc = PP.getSourceManager().getLocForStartOfFile(Entered);
    if (Wanted)
      PP.appendDefMacroDirective(Nvcc, PP.getMacroInfo(PoseAsNvcc), Loc);
    else
      undefine(Nvcc, Loc);
  }

  /// Clang includes this header only to correct it, and a toolkit need not
  /// have cuRAND.
  bool FileNotFound(StringRef Name) override {
    return Name == "curand_mtgp32_kernel.h";
  }

private:
  /// A project may bring its own copy of CCCL, through -I.
  bool isInCccl(FileID File) const {
    OptionalFileEntryRef Entry =
        PP.getSourceManager().getFileEntryRefForID(File);
    StringRef Path = Entry ? Entry->getName() : "";
    return Path.contains("/cuda/std/") || Path.contains("/nv/") ||
           Path.contains("/thrust/") || Path.contains("/cub/");
  }
  void undefine(IdentifierInfo *Name, SourceLocation Loc) {
    PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                      UndefMacroDirective(Loc));
  }

  Preprocessor &PP;
  IdentifierInfo *Nvcc, *PoseAsNvcc;
};

} // namespace

void adjustMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroAdjuster>(PP));
}

} // namespace cuda_warp
