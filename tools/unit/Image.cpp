#include "tools/unit/Image.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace cuda_warp {
namespace {

constexpr llvm::StringLiteral ImagePath = "/cuda-warp-lint/image.pch";

serialization::ModuleFile &imageOf(CompilerInstance &Compiler) {
  return Compiler.getASTReader()->getModuleManager().getPrimaryModule();
}

/// Waits for the parse to enter its first file: the image is loaded by then.
class Replayer : public PPCallbacks {
public:
  Replayer(CompilerInstance &Compiler, const ImageNotes &Notes)
      : Compiler(Compiler), Notes(Notes) {}

  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    if (std::exchange(IsDone, true))
      return;
    for (size_t I = 0; I < Notes.Skipped.size(); I += 2) {
      SourceLocation End = loaded(Notes.Skipped[I + 1]);
      Compiler.getPreprocessor().getPPCallbacks()->SourceRangeSkipped(
          {loaded(Notes.Skipped[I]), End}, End);
    }

    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    unsigned ErrorId = Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0");
    for (const ImageNotes::Error &Error : Notes.Errors) {
      Engine.Report(loaded(Error.Loc), ErrorId) << Error.Message;
      for (unsigned Instantiation : Error.InstantiatedAt)
        Engine.Report(loaded(Instantiation),
                      diag::note_function_template_spec_here)
            << "";
    }
  }

private:
  SourceLocation loaded(unsigned Noted) const {
    return Compiler.getASTReader()->TranslateSourceLocation(
        imageOf(Compiler), SourceLocation::getFromRawEncoding(Noted));
  }

  CompilerInstance &Compiler;
  const ImageNotes &Notes;
  bool IsDone = false;
};

} // namespace

SourceLocation::IntTy shiftOfImage(CompilerInstance &Compiler) {
  auto Any = SourceLocation::getFromRawEncoding(2);
  return Compiler.getASTReader()
             ->TranslateSourceLocation(imageOf(Compiler), Any)
             .getRawEncoding() -
         Any.getRawEncoding();
}

FileSystemRef Image::attach(CompilerInvocation &Invocation,
                            FileSystemRef Files) const {
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = ImagePath;
  Options.PrecompiledPreambleBytes = {Source.OwnSize, Source.EndsAtStartOfLine};
  Options.AllowPCHWithCompilerErrors = true;
  // Clang's validation goes by time stamps; ours goes by content.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // Defined again, these would undo an #undef in the headers.
  if (!Source.Text.empty())
    Options.Macros.clear();

  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto Both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Files));
  Both->pushOverlay(Memory);
  Memory->addFileNoOwn(ImagePath, 0, {Ast, ImagePath});
  return Both;
}

void Image::replayIn(CompilerInstance &Compiler) const {
  Compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<Replayer>(Compiler, Notes));
}

void Image::narrowScope(CompilerInstance &Compiler,
                        ArrayRef<FunctionDecl *> Kept) const {
  ASTContext &Context = Compiler.getASTContext();
  std::vector<Decl *> Scope;
  for (uint64_t Id : Notes.Declarations)
    if (Decl *Top = Compiler.getASTReader()->GetLocalDecl(
            imageOf(Compiler),
            LocalDeclID::get(*Compiler.getASTReader(), imageOf(Compiler), Id)))
      Scope.push_back(Top);
  for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
    if (!Top->isFromASTFile())
      Scope.push_back(Top);
  llvm::append_range(Scope, Kept);
  Context.setTraversalScope(Scope);
}

static bool extendsImage(const Decl *New) {
  if (const auto *Group = dyn_cast<LinkageSpecDecl>(New))
    return llvm::any_of(Group->decls(), [](const Decl *Member) {
      return extendsImage(Member);
    });
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(New))
    return Instance->getSpecializedTemplate()->isFromASTFile();
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(New))
    return Instance->getSpecializedTemplate()->isFromASTFile();
  if (New->getCanonicalDecl()->isFromASTFile() ||
      cast<Decl>(New->getDeclContext())->isFromASTFile())
    return true;
  const FunctionDecl *Function = New->getAsFunction();
  return Function &&
         llvm::any_of(Function->getDeclContext()->getRedeclContext()->lookup(
                          Function->getDeclName()),
                      std::mem_fn(&Decl::isFromASTFile));
}

bool extendsImage(ASTContext &Context) {
  return llvm::any_of(
      llvm::to_vector(Context.getTranslationUnitDecl()->noload_decls()),
      [](const Decl *Top) {
        return !Top->isFromASTFile() && !Top->isImplicit() && extendsImage(Top);
      });
}

void widenScope(ASTContext &Context, SourceLocation Loc) {
  const SourceManager &Sources = Context.getSourceManager();
  if (Loc.isInvalid() ||
      !Sources.isLoadedSourceLocation(Sources.getExpansionLoc(Loc)))
    return;
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Loc);
  SmallVector<Decl *> Near;
  Context.getExternalSource()->FindFileRegionDecls(File, Offset, 0, Near);
  std::vector<Decl *> Scope = Context.getTraversalScope();
  for (Decl *Top : Near) {
    while (!Top->getLexicalDeclContext()->isTranslationUnit())
      Top = cast<Decl>(Top->getLexicalDeclContext());
    if (!llvm::is_contained(Scope, Top))
      Scope.push_back(Top);
  }
  Context.setTraversalScope(Scope);
}

} // namespace cuda_warp
