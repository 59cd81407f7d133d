#include "tools/lsp/Linter.h"
#include "tools/lsp/Hovers.h"
#include "tools/lsp/Paths.h"
#include "tools/project/EditedFiles.h"
#include "tools/project/LintUnit.h"
#include "tools/project/Variants.h"
#include "tools/unit/Config.h"

using namespace clang;
using llvm::Error;

namespace cuda_warp::lsp {

Linter::Linter(std::vector<Unit> Units, const ServerOptions &Options)
    : Options(Options) {
  for (Unit &Source : Units)
    Commands.push_back({std::move(Source)});
}

FileSystemRef Linter::filesOf(const Command &Each) const {
  return withUnsaved(diskFrom(Each.Source.Directory), Asked.Unsaved);
}

bool Linter::stopsEarly(const Command &Each) const {
  return Asked.MayBePartial && Each.Source.Architectures.size() > 2;
}

Error Linter::prepare(Command &Each, llvm::function_ref<bool()> IsStale) const {
  FileSystemRef Files = filesOf(Each);
  auto Main = Files->getBufferForFile(Each.Source.File);
  if (!Main)
    return llvm::createFileError(Each.Source.File, Main.getError());
  bool CanDiffer = flagsMentionArchitecture(Each.Source) ||
                   (*Main)->getBuffer().contains("__CUDA_ARCH");

  Each.Passes.resize(Each.Source.Architectures.size());
  for (auto [Target, Next] :
       llvm::zip(Each.Source.Architectures, Each.Passes)) {
    if (IsStale())
      return llvm::createStringError("the text has changed");
    if (!Next.Invocation) {
      if (Error Bad = makeInvocation(Each.Source, Target, Files)
                          .moveInto(Next.Invocation))
        return Bad;
    }
    if (CanDiffer || &Next == &Each.Passes.front())
      Next.Headers.update(*Next.Invocation, Files, Asked);
    else
      Next.Headers = {};
    CanDiffer |= Next.Headers.mentionsArchitecture();
    if (stopsEarly(Each))
      break;
  }
  return Error::success();
}

void Linter::prepare(Job Next, llvm::function_ref<bool()> IsStale) {
  Asked = std::move(Next);
  Failure.clear();
  for (Command &Each : Commands)
    if (Error Bad = prepare(Each, IsStale))
      Failure = toString(std::move(Bad));
}

void Linter::note(const Answer &Last) {
  for (Command &Each : Commands)
    for (Pass &Next : Each.Passes)
      Next.Headers.note(Last.Result);
}

Error Linter::lint(const Command &Each, Answer &Into) const {
  PassSettings Settings;
  if (Error Bad =
          optionsFor(Each.Source.File, Options.Overrides, Options.Config)
              .moveInto(Settings.Options))
    return Bad;
  for (const LaunchResult &Launch : Asked.Launches)
    Settings.ExternalLaunches.push_back({Launch.MangledName, Launch.Shape,
                                         Launch.At.File, Launch.At.Line,
                                         Launch.At.Column});
  bool CanDiffer = flagsMentionArchitecture(Each.Source) ||
                   Each.Passes.front().Headers.mentionsArchitecture();
  Settings.BeforeParse = [&](CompilerInstance &Compiler) {
    watchForArchitectureMacros(Compiler.getPreprocessor(), CanDiffer);
  };
  Settings.AfterAnalysis = [&](const Report &Analysed, ASTContext &Context) {
    llvm::append_range(Into.Hovers, hoversOf(Analysed, Context, Asked.Open));
    forEachUserFile(Context.getSourceManager(), [&](std::string Path, FileID) {
      Into.Reads.push_back(std::move(Path));
    });
  };

  std::vector<LintResult> Results;
  for (const Pass &Next : Each.Passes) {
    if (Error Bad =
            Next.Headers
                .lint(*Next.Invocation, filesOf(Each), Settings, Into.Learned)
                .moveInto(Results.emplace_back()))
      return Bad;
    llvm::append_range(Into.Reads, Next.Headers.headers());
    if (!CanDiffer)
      break;
    if (stopsEarly(Each)) {
      Into.IsPartial = true;
      // Another architecture may have the code that this one leaves out.
      std::erase_if(Results.back().Warnings,
                    std::mem_fn(&Warning::IsAboutArchitecture));
      break;
    }
  }
  Into.Result.append(
      mergePasses(std::move(Results), Each.Source.ArchitecturesAreGuessed));
  return Error::success();
}

/// Gives every file its canonical name, and stamps those that a fix edits.
static void settleFiles(Answer &Got, llvm::vfs::FileSystem &Files) {
  auto Settle = [](Span &Text) {
    if (!Text.File.empty())
      Text.File = canonicalPath(Text.File);
  };
  for (Warning &Found : Got.Result.Warnings)
    for (Remark &Said :
         llvm::concat<Remark>(MutableArrayRef(Found.Main), Found.Notes)) {
      Settle(Said.At);
      llvm::for_each(Said.Ranges, Settle);
      for (TextEdit &Change : Said.Fix) {
        Settle(Change.Replaced);
        if (auto Text = Files.getBufferForFile(Change.Replaced.File))
          Got.Stamps.push_back(
              {Change.Replaced.File, hashContent((*Text)->getBuffer())});
      }
    }
}

Answer Linter::answer() const {
  if (!Failure.empty())
    return {.Failure = Failure};
  Answer Got;
  for (const Command &Each : Commands)
    if (Error Bad = lint(Each, Got))
      return {.Failure = toString(std::move(Bad))};
  settleFiles(Got, *filesOf(Commands.front()));
  return Got;
}

} // namespace cuda_warp::lsp
