#include "tools/lsp/PreambleNotes.h"
#include "checks/ParseListeners.h"
#include "tools/lsp/Paths.h"
#include "tools/project/Variants.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/HeaderSearch.h"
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
    for (const ParseFacts::Error &Error : Facts.Errors) {
      Engine.Report(loaded(Error.Loc), ErrorId) << Error.Message;
      for (SourceLocation Instantiation : Error.InstantiatedAt)
        Engine.Report(loaded(Instantiation),
                      diag::note_function_template_spec_here)
            << "";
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

/// Leaves the route empty for a header that a flag includes.
void traceRoute(FileID File, const SourceManager &Sources,
                PreambleNotes::Header &Into) {
  FileManager &Files = Sources.getFileManager();
  while (File != Sources.getMainFileID()) {
    SourceLocation Line = Sources.getIncludeLoc(File);
    if (Line.isInvalid() || Sources.getFilename(Line).empty())
      return Into.Route.clear();
    auto [Includer, Offset] = Sources.getDecomposedLoc(Line);
    Into.Route.insert(
        Into.Route.begin(),
        {includedName(Sources.getCharacterData(Line), pathOf(Includer, Sources),
                      Files.getVirtualFileSystem()),
         pathOf(File, Sources)});
    Into.IncludedAt = Offset;
    File = Includer;
  }
}

} // namespace

void forEachUserFile(const SourceManager &Sources,
                     llvm::function_ref<void(std::string, FileID)> Seen) {
  for (unsigned Index : llvm::seq(Sources.local_sloc_entry_size())) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || isSystem(Entry.getFile().getFileCharacteristic()) ||
        !Entry.getFile().getContentCache().OrigEntry)
      continue;
    FileID File = Sources.getFileID(
        SourceLocation::getFromRawEncoding(Entry.getOffset()));
    Seen(canonicalPath(pathOf(File, Sources)), File);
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

  HeaderSearch &Search = Building->getPreprocessor().getHeaderSearchInfo();
  forEachUserFile(Sources, [&](std::string Path, FileID File) {
    auto Status = Building->getVirtualFileSystem().status(Path);
    if (File == Sources.getMainFileID() || !Status)
      return;
    Header Read{Status->getLastModificationTime()};
    traceRoute(File, Sources, Read);
    if (Read.Route.size() == 1 && !Search.isFileMultipleIncludeGuarded(
                                      *Sources.getFileEntryRefForID(File)))
      LastUnguarded = Read.IncludedAt;
    Headers.try_emplace(std::move(Path), std::move(Read));
  });
}

bool PreambleNotes::hasFatalError() const {
  return std::ranges::any_of(Facts->Errors, &ParseFacts::Error::IsFatal);
}

bool PreambleNotes::hasErrorInTemplate() const {
  return llvm::any_of(Facts->Errors, [](const ParseFacts::Error &Error) {
    return !Error.InstantiatedAt.empty();
  });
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
