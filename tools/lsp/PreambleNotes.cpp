#include "tools/lsp/PreambleNotes.h"
#include "checks/ParseListeners.h"
#include "tools/lsp/Paths.h"
#include "tools/project/Variants.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace cuda_warp::lsp {
namespace {

serialization::ModuleFile &preambleOf(CompilerInstance &Compiler) {
  return Compiler.getASTReader()->getModuleManager().getPrimaryModule();
}

/// Waits for the parse to enter its first file: the preamble is loaded by then.
class Replayer : public PPCallbacks {
public:
  Replayer(CompilerInstance &Compiler, const ParseFacts &Facts)
      : Compiler(Compiler), Facts(Facts) {}

  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    if (std::exchange(IsDone, true))
      return;
    for (SourceRange Skipped : Facts.SkippedRanges)
      Compiler.getPreprocessor().getPPCallbacks()->SourceRangeSkipped(
          {loaded(Skipped.getBegin()), loaded(Skipped.getEnd())},
          loaded(Skipped.getEnd()));

    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    unsigned ErrorId = Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0");
    unsigned NoteId = Engine.getCustomDiagID(DiagnosticsEngine::Note,
                                             "in instantiation of a template");
    for (const ParseFacts::Error &Error : Facts.Errors) {
      Engine.Report(loaded(Error.Loc), ErrorId) << Error.Message;
      for (SourceLocation Instantiation : Error.InstantiatedAt)
        Engine.Report(loaded(Instantiation), NoteId);
    }
  }

private:
  SourceLocation loaded(SourceLocation Noted) const {
    return Compiler.getASTReader()->TranslateSourceLocation(
        preambleOf(Compiler), Noted);
  }

  CompilerInstance &Compiler;
  const ParseFacts &Facts;
  bool IsDone = false;
};

/// The start of the main file's line that leads to \p Loc, if one does.
std::optional<unsigned> mainLineAbove(SourceLocation Loc,
                                      const SourceManager &Sources) {
  while (Loc.isValid() && !Sources.isWrittenInMainFile(Loc))
    Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
  if (Loc.isInvalid())
    return std::nullopt;
  return Sources.getFileOffset(Loc) + 1 - Sources.getSpellingColumnNumber(Loc);
}

} // namespace

void forEachUserFile(
    const SourceManager &Sources,
    llvm::function_ref<void(std::string, SourceLocation)> Seen) {
  for (unsigned Index : llvm::seq(Sources.local_sloc_entry_size())) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    if (auto File = Entry.getFile().getContentCache().OrigEntry) {
      SmallString<256> Path(File->getName());
      Sources.getFileManager().makeAbsolutePath(Path);
      Seen(canonicalPath(Path),
           Sources.getExpansionLoc(Entry.getFile().getIncludeLoc()));
    }
  }
}

void PreambleNotes::BeforeExecute(CompilerInstance &Compiler) {
  Building = &Compiler;
  listenToParse(Compiler.getPreprocessor(), Facts);
  installDialect(Compiler, &Learned);
  watchForArchitectureMacros(Compiler.getPreprocessor(), MentionsArchitecture);
}

void PreambleNotes::AfterPCHEmitted(ASTWriter &Writer) {
  const SourceManager &Sources = Building->getSourceManager();
  for (Decl *Top : Building->getASTContext().getTranslationUnitDecl()->decls())
    if (Top->getLocation().isValid() &&
        !Sources.isInSystemHeader(Top->getLocation()))
      Declarations.push_back(Writer.getDeclID(Top));

  forEachUserFile(Sources, [&](std::string Path, SourceLocation IncludedAt) {
    auto Status = Building->getVirtualFileSystem().status(Path);
    if (IncludedAt.isValid() && Status)
      Headers.try_emplace(std::move(Path), Status->getLastModificationTime(),
                          mainLineAbove(IncludedAt, Sources).value_or(~0u));
  });
}

bool PreambleNotes::hasFatalError() const {
  return std::ranges::any_of(Facts->Errors, &ParseFacts::Error::IsFatal);
}

void PreambleNotes::replayIn(CompilerInstance &Compiler) const {
  Compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<Replayer>(Compiler, *Facts));
}

void PreambleNotes::widenScope(CompilerInstance &Compiler) const {
  std::vector<Decl *> Scope;
  for (LocalDeclID Id : Declarations)
    if (Decl *Top =
            Compiler.getASTReader()->GetLocalDecl(preambleOf(Compiler), Id))
      Scope.push_back(Top);
  ASTContext &Context = Compiler.getASTContext();
  llvm::append_range(Scope, Context.getTraversalScope());
  Context.setTraversalScope(Scope);
}

} // namespace cuda_warp::lsp
