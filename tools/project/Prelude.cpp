#include "tools/project/Prelude.h"
#include "dialect/Dialect.h"
#include "tools/project/Archive.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_warp {
namespace {

constexpr llvm::StringLiteral EmptySource = "/cuda-warp-lint/prelude.cu";
constexpr llvm::StringLiteral ImagePath = "/cuda-warp-lint/prelude.pch";

struct Prelude {
  std::vector<Input> Inputs;
  std::string Image;
};
auto membersOf(Prelude &P) { return std::tie(P.Inputs, P.Image); }

/// The C, C++ and CUDA headers are configured only by names like these.
bool configuresHeaders(StringRef Macro) {
  return (Macro.starts_with("_") && !Macro.starts_with("__CUDA_ARCH_LIST__") &&
          !Macro.starts_with("__CUDA_NO_HALF") &&
          !Macro.starts_with("__CUDA_NO_BFLOAT16")) ||
         Macro.starts_with("CUDA") || Macro.starts_with("CU_") ||
         Macro.starts_with("NDEBUG");
}

/// Whether a flag and its value belong to the unit, and not to the prelude.
bool isOwn(StringRef Flag, StringRef Value) {
  if (Flag == "-D" || Flag == "-U")
    return !configuresHeaders(Value);
  // The toolkit's CCCL has a header of the prelude, <nv/target>.
  if (Flag == "-isystem")
    return !Value.ends_with("/include/cccl");
  return llvm::is_contained({"-I", "-iquote", "-idirafter", "-include"}, Flag);
}

/// The unit without what is its own: source, include folders and macros.
Unit commonPartOf(const Unit &Source) {
  Unit Common{EmptySource.str(), Source.Directory};
  ArrayRef<std::string> Flags = Source.Flags;
  for (size_t I = 0; I < Flags.size(); ++I) {
    if (I + 1 < Flags.size() && isOwn(Flags[I], Flags[I + 1]))
      ++I;
    else
      Common.Flags.push_back(Flags[I]);
  }
  return Common;
}

/// Whether one of the unit's own folders hides a header of the prelude.
bool isShadowed(const Prelude &Built, const CompilerInvocation &Invocation,
                const Unit &Source, RecordingFileSystem &Disk) {
  llvm::StringSet<> Names;
  for (const Input &Read : Built.Inputs)
    for (const auto &Folder : Invocation.getHeaderSearchOpts().UserEntries)
      if (StringRef Name = Read.Path;
          Read.Asked == Input::Content && Name.consume_front(Folder.Path + "/"))
        Names.insert(Name);
  for (auto [Flag, Folder] :
       llvm::zip(Source.Flags, llvm::drop_begin(Source.Flags)))
    if ((Flag == "-I" || Flag == "-isystem") && isOwn(Flag, Folder))
      for (StringRef Name : Names.keys())
        if (Disk.exists(Folder + "/" + Name))
          return true;
  return false;
}

class PrecompileAction : public ASTFrontendAction {
public:
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getLangOpts().CompilingPCH = true;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    installDialect(Compiler);
    return std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), ImagePath, "",
        Output, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }
};

FileSystemRef withImage(FileSystemRef Disk, StringRef Image) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto Both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Disk));
  Both->pushOverlay(Memory);
  Memory->addFile(EmptySource, 0, llvm::MemoryBuffer::getMemBuffer(""));
  Memory->addFile(ImagePath, 0, llvm::MemoryBuffer::getMemBufferCopy(Image));
  return Both;
}

std::optional<Prelude> build(const Unit &Source, Architecture Target) {
  auto Disk = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(
      diskFrom(Source.Directory));
  FileSystemRef Files = withImage(Disk, "");
  auto Invocation = llvm::expectedToOptional(
      makeInvocation(commonPartOf(Source), Target, Files));
  PrecompileAction Action;
  IgnoringDiagConsumer Silence;
  // Whatever went wrong will show in the unit's own parse.
  if (!Invocation || !runAction(Action, **Invocation, Files, Silence) ||
      !Action.Output->IsComplete)
    return std::nullopt;
  return Prelude{Disk->inputs(),
                 {Action.Output->Data.data(), Action.Output->Data.size()}};
}

std::optional<Prelude> load(const Store &Shelf, StringRef Key) {
  std::optional<Prelude> Stored;
  if (std::optional<Store::Entry> Entry = Shelf.read(Key))
    Stored = decode<Prelude>(Entry->Content);
  if (Stored && !InputChecker().areUnchanged(Stored->Inputs))
    Stored.reset();
  return Stored;
}

} // namespace

std::string preludeKey(const Unit &Source, Architecture Target) {
  return encode(commonPartOf(Source).clangCommand(Target));
}

FileSystemRef usePrelude(CompilerInvocation &Invocation, const Unit &Source,
                         Architecture Target,
                         const IntrusiveRefCntPtr<RecordingFileSystem> &Disk,
                         const Store &Shelf, bool MayBuild) {
  std::string Key = preludeKey(Source, Target);
  std::optional<Prelude> Ready = load(Shelf, Key);
  // While another worker builds it, parsing without is faster than waiting.
  if (!Ready && MayBuild)
    Shelf.ifUnclaimed(Key, [&] {
      Ready = build(Source, Target);
      if (Ready)
        Shelf.write(Key, encode(*Ready));
    });
  if (!Ready || isShadowed(*Ready, Invocation, Source, *Disk))
    return Disk;
  Disk->adopt(Ready->Inputs);
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = ImagePath;
  // Clang's validation goes by time stamps; ours went by content.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  return withImage(Disk, Ready->Image);
}

} // namespace cuda_warp
