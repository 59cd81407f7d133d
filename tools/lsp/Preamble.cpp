#include "tools/lsp/Preamble.h"
#include "tools/lsp/Paths.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/PCHContainerOperations.h"

using namespace clang;

namespace cuda_warp::lsp {

static std::unique_ptr<llvm::MemoryBuffer>
readMain(const CompilerInvocation &Invocation, const FileSystemRef &Files) {
  auto Main =
      Files->getBufferForFile(Invocation.getFrontendOpts().Inputs[0].getFile());
  return Main ? std::move(*Main) : nullptr;
}

static PreambleBounds boundsOf(const Head &Source) {
  return PreambleBounds(Source.Text.size(), Source.EndsAtStartOfLine);
}

void Preamble::noticeEdits(llvm::vfs::FileSystem &Files, const Job &Asked) {
  if (llvm::none_of(Asked.Open, [&](const std::string &Path) {
        return Edited.contains(Path);
      })) {
    Edited.clear();
    Cuts.clear();
    MayHoist = true;
  }
  if (!Built)
    return;
  // Clang compares whole seconds, and would miss a quick second change.
  for (const auto &[Path, Header] : Notes->Headers) {
    auto Status = Files.status(Path);
    if (Status && Status->getLastModificationTime() == Header.Modified)
      continue;
    Built.reset();
    if (llvm::is_contained(Asked.Open, Path)) {
      Edited.insert(Path);
      llvm::append_range(Cuts, Header.Route);
    }
  }
}

/// Whether the parse would read a hoisted header twice, or whether one includes
/// a file that it was hoisted from.
bool Preamble::hoistedTooMuch() const {
  return Built && Source.Text.size() > Source.OwnSize &&
         (Notes->LastUnguarded > Source.OwnSize ||
          llvm::any_of(Cuts, [&](const Inclusion &Cut) {
            return Notes->Headers.contains(canonicalPath(Cut.File));
          }));
}

void Preamble::update(const CompilerInvocation &Invocation,
                      const FileSystemRef &Files, const Job &Asked) {
  std::unique_ptr<llvm::MemoryBuffer> Main = readMain(Invocation, Files);
  if (!Main)
    return Built.reset();
  noticeEdits(*Files, Asked);
  for (;;) {
    Source = chooseHead(Invocation.getFrontendOpts().Inputs[0].getFile(),
                        Main->getBuffer(), Cuts, MayHoist,
                        Invocation.getLangOpts(), *Files);
    if (!Built || !Built->CanReuse(Invocation, {Source.Text, ""},
                                   boundsOf(Source), *Files))
      build(Invocation, Files);
    if (hoistedTooMuch()) {
      MayHoist = false;
    } else if (MayInstantiate && Notes->hasErrorInTemplate()) {
      MayInstantiate = false;
      Built.reset();
    } else {
      return;
    }
  }
}

void Preamble::build(const CompilerInvocation &Invocation,
                     const FileSystemRef &Files) {
  auto Text = llvm::MemoryBuffer::getMemBuffer(Source.Text);
  CompilerInvocation Lenient(Invocation);
  Lenient.getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  Lenient.getLangOpts().PCHInstantiateTemplates = MayInstantiate;
  Repairs Learned;
  unsigned Builds = 0;
  do {
    Built.reset();
    Learned.Known.merge(Learned.Found);
    Notes = std::make_unique<PreambleNotes>();
    Notes->Learned.Known = Learned.Known;
    DiagnosticConsumer Ignored;
    auto Result = PrecompiledPreamble::Build(
        Lenient, Text.get(), boundsOf(Source),
        CompilerInstance::createDiagnostics(*Files, Lenient.getDiagnosticOpts(),
                                            &Ignored,
                                            /*ShouldOwnClient=*/false),
        Files, std::make_shared<PCHContainerOperations>(),
        /*StoreInMemory=*/true, "", *Notes);
    if (Result)
      Built.emplace(std::move(*Result));
    Learned = Notes->Learned;
  } while (!Learned.Found.empty() && ++Builds < MaxParses);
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
  Options.PrecompiledPreambleBytes.first = Source.OwnSize;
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
  auto IsPrecompiled = [&](const DialectRepair &Missing) {
    return Notes->Headers.contains(canonicalPath(Missing.File));
  };
  if (!Result || llvm::none_of(Settings.KnownRepairs, IsPrecompiled))
    return Result;
  Cold.KnownRepairs = Settings.KnownRepairs;
  return lintPass(Invocation, Files, Cold);
}

} // namespace cuda_warp::lsp
