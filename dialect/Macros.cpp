#include "dialect/Parts.h"

using namespace clang;

namespace cuda_warp {
namespace {

class MacroAdjuster : public PPCallbacks {
public:
  explicit MacroAdjuster(Preprocessor &PP)
      : PP(PP), Nvcc(PP.getIdentifierInfo("__NVCC__")),
        PoseAsNvcc(PP.getIdentifierInfo(PoseAsNvccMacro)) {}

  void MacroDefined(const Token &Name, const MacroDirective *Given) override {
    IdentifierInfo *Macro = Name.getIdentifierInfo();
    // CUTLASS turns its Blackwell kernels off when it has recognised clang.
    if (Macro->isStr("CUTLASS_CLANG_CUDA"))
      undefine(Macro, Name.getEndLoc());
    // With it, clang's own header would forbid `auto index = threadIdx`.
    if (Macro->isStr("__CUDA_DISALLOW_BUILTINVAR_ACCESS"))
      defineFunction(Macro->getName(), Given->getMacroInfo()->params(), "",
                     Name.getEndLoc());
  }

  /// Clang rejects a count below 1, or a hint before anything but a loop. The
  /// analysis needs no hint, and without its name the pragma is ignored.
  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    const auto *Text = static_cast<const Lexer *>(PP.getCurrentLexer());
    if (Token Name;
        Text && StringRef(Text->getBufferLocation(),
                          Text->getBuffer().end() - Text->getBufferLocation())
                    .ltrim(" \t")
                    .starts_with("unroll"))
      PP.LexUnexpandedToken(Name);
  }

  /// Kernels often stand under '#ifdef __NVCC__'. System headers must not see
  /// that macro: the toolkit's would use built-ins that clang lacks.
  void LexedFileChanged(FileID Entered, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    Here = PP.getSourceManager().getLocForStartOfFile(Entered);
    if (!PP.isMacroDefined(PoseAsNvcc))
      return;
    bool Wanted = !SrcMgr::isSystem(Kind) && !isInCccl(Entered);
    if (Wanted == PP.isMacroDefined(Nvcc))
      return;
    if (Wanted)
      PP.appendDefMacroDirective(Nvcc, PP.getMacroInfo(PoseAsNvcc), Here);
    else
      undefine(Nvcc, Here);
  }

  bool FileNotFound(StringRef Name) override {
    // A PyTorch that was built without CUDA lacks these two generated headers.
    if (Name == "ATen/cuda/CUDAConfig.h") {
      for (StringRef Library :
           {"CUDNN", "CUSPARSELT", "HIPSPARSELT", "MAGMA", "ROCM"})
        defineFunction(("AT_" + Library + "_ENABLED").str(), {}, "0", Here);
      return true;
    }
    // Clang includes the last only to correct it, and a toolkit need not have
    // cuRAND.
    return Name == "c10/cuda/impl/cuda_cmake_macros.h" ||
           Name == "curand_mtgp32_kernel.h";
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
  void defineFunction(StringRef Name,
                      ArrayRef<const IdentifierInfo *> Parameters,
                      StringRef Body, SourceLocation Loc) {
    MacroInfo *Macro = PP.AllocateMacroInfo(Loc);
    Macro->setIsFunctionLike();
    Macro->setDefinitionEndLoc(Loc);
    SmallVector<IdentifierInfo *> Names;
    for (const IdentifierInfo *Parameter : Parameters)
      Names.push_back(PP.getIdentifierInfo(Parameter->getName()));
    Macro->setParameterList(Names, PP.getPreprocessorAllocator());
    Macro->setTokens(tokensOf(Body, SourceLocation(), PP),
                     PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), Macro, Loc);
  }

  Preprocessor &PP;
  IdentifierInfo *Nvcc, *PoseAsNvcc;
  /// The start of the file that is being read.
  SourceLocation Here;
};

} // namespace

void adjustMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroAdjuster>(PP));
}

} // namespace cuda_warp
