#include "tools/lsp/Preamble.h"
#include "tools/lsp/Paths.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/PCHContainerOperations.h"

using namespace clang;

namespace cuda_warp::lsp {

/// One keyword that is supplied can let clang see the next that is missing.
static constexpr unsigned MaxBuilds = 4;

static std::unique_ptr<llvm::MemoryBuffer>
readMain(const CompilerInvocation &Invocation, const FileSystemRef &Files) {
  auto Main =
      Files->getBufferForFile(Invocation.getFrontendOpts().Inputs[0].getFile());
  return Main ? std::move(*Main) : nullptr;
}

void Preamble::update(const CompilerInvocation &Invocation,
                      const FileSystemRef &Files,
                      llvm::ArrayRef<UnsavedText> Unsaved) {
  std::unique_ptr<llvm::MemoryBuffer> Main = readMain(Invocation, Files);
  if (!Main)
    return Built.reset();

  // Clang compares whole seconds, and would miss a quick second change.
  if (Built)
    for (const auto &[Path, Header] : Notes->Headers) {
      auto Status = Files->status(Path);
      if (Status && Status->getLastModificationTime() == Header.Modified)
        continue;
      Built.reset();
      if (std::ranges::count(Unsaved, Path, &UnsavedText::File))
        Limit = std::min<size_t>(Limit, Header.IncludedAt);
    }

  StringRef Top = Main->getBuffer();
  // Lines may have moved since the limit was set.
  if (Limit < Top.size())
    Top = Top.take_front(Top.rfind('\n', Limit) + 1);
  PreambleBounds Bounds = ComputePreambleBounds(
      Invocation.getLangOpts(), *llvm::MemoryBuffer::getMemBufferCopy(Top),
      /*MaxLines=*/0);
  if (!Built || !Built->CanReuse(Invocation, *Main, Bounds, *Files))
    build(Invocation, Files, *Main, Bounds);
}

void Preamble::build(const CompilerInvocation &Invocation,
                     const FileSystemRef &Files, const llvm::MemoryBuffer &Main,
                     PreambleBounds Bounds) {
  CompilerInvocation Lenient(Invocation);
  Lenient.getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  Repairs Learned;
  unsigned Builds = 0;
  do {
    Built.reset();
    Learned.Known.merge(Learned.Found);
    Notes = std::make_unique<PreambleNotes>();
    Notes->Learned.Known = Learned.Known;
    DiagnosticConsumer Ignored;
    auto Result = PrecompiledPreamble::Build(
        Lenient, &Main, Bounds,
        CompilerInstance::createDiagnostics(*Files, Lenient.getDiagnosticOpts(),
                                            &Ignored,
                                            /*ShouldOwnClient=*/false),
        Files, std::make_shared<PCHContainerOperations>(),
        /*StoreInMemory=*/true, "", *Notes);
    if (Result)
      Built.emplace(std::move(*Result));
    Learned = Notes->Learned;
  } while (!Learned.Found.empty() && ++Builds < MaxBuilds);
}

/// A fatal error changes how the rest of the unit is parsed.
bool Preamble::isUsable() const { return Built && !Notes->hasFatalError(); }

std::vector<std::string> Preamble::headers() const {
  std::vector<std::string> Paths;
  if (isUsable())
    llvm::append_range(Paths, llvm::make_first_range(Notes->Headers));
  return Paths;
}

llvm::Expected<LintResult> Preamble::lint(const CompilerInvocation &Invocation,
                                          FileSystemRef Files,
                                          PassSettings Cold) const {
  std::unique_ptr<llvm::MemoryBuffer> Main = readMain(Invocation, Files);
  if (!Main || !isUsable())
    return lintPass(Invocation, Files, Cold);

  CompilerInvocation Warm(Invocation);
  Built->AddImplicitPreamble(Warm, Files, Main.get());
  PreprocessorOptions &Options = Warm.getPreprocessorOpts();
  Options.AllowPCHWithCompilerErrors = true;
  // The main file is read from Files, again for each parse.
  Options.clearRemappedFiles();
  // Defined again, these would undo an #undef in the preamble.
  Options.Macros.clear();

  PassSettings Settings = Cold;
  CompilerInstance *Current = nullptr;
  Settings.BeforeParse = [&](CompilerInstance &Compiler) {
    Current = &Compiler;
    Notes->replayIn(Compiler);
    Cold.BeforeParse(Compiler);
  };
  Settings.BeforeChecks = [&](ASTContext &) { Notes->widenScope(*Current); };
  llvm::Expected<LintResult> Result = lintPass(Warm, Files, Settings);

  // An instantiation can show that precompiled text lacks a keyword.
  auto IsPrecompiled = [&](const MissingKeyword &Missing) {
    return Notes->Headers.contains(canonicalPath(Missing.File));
  };
  if (!Result || llvm::none_of(Settings.Keywords, IsPrecompiled))
    return Result;
  Cold.Keywords = Settings.Keywords;
  return lintPass(Invocation, Files, Cold);
}

} // namespace cuda_warp::lsp
