#include "analysis/interp/Machine.h"
#include "analysis/launch/Roots.h"
#include "analysis/models/CudaModels.h"
#include "analysis/report/Options.h"
#include "analysis/source/Names.h"
#include "analysis/source/UserCode.h"
#include "checks/ParseListeners.h"
#include "tools/unit/Image.h"
#include "tools/unit/LazyParse.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace clang;

namespace cuda_warp {
namespace {

constexpr llvm::StringLiteral DraftScope = "__cuda_warp_draft",
                              DraftFile = "/cuda-warp-lint/draft.cu";

/// Whether it holds an `extern "C"`, whose names no namespace hides.
bool hasLinkageGroup(const Decl *D) {
  const auto *Scope = dyn_cast<NamespaceDecl>(D);
  return Scope ? llvm::any_of(Scope->decls(), hasLinkageGroup)
               : isa<LinkageSpecDecl>(D);
}

/// Tells before the costly part that a draft will be of no use, as it mostly is
/// if it uses a template of the user's headers.
bool isHopeless(Sema &Actions) {
  ASTContext &Context = Actions.getASTContext();
  return llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                          &Context.Idents.get(DraftScope)),
                      hasLinkageGroup) ||
         llvm::any_of(Actions.PendingInstantiations, [&](const auto &Pending) {
           const SourceManager &Sources = Context.getSourceManager();
           auto [Needed, Place] = Pending;
           return Sources.getFilename(Sources.getExpansionLoc(Place)) ==
                      DraftFile &&
                  isUserCode(Needed) && topNamespaceOf(Needed) != DraftScope;
         });
}

/// Takes the draft's declarations out of the unit. Fails if it has instantiated
/// a kernel or a launcher of the user's headers, which would stay behind.
bool hideDraft(ASTContext &Context, const ParseFacts &Facts) {
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  for (NamedDecl *Scope :
       llvm::to_vector(Unit->lookup(&Context.Idents.get(DraftScope))))
    Unit->removeDecl(Scope);
  AnalysisOptions Options;
  CudaModels Known(Context, Options);
  ParsedUnit U{Context, Options, Facts, Known};
  return llvm::none_of(findRoots(Context).Functions,
                       [&](const FunctionDecl *Root) {
                         return Root->isTemplateInstantiation() &&
                                (Root->hasAttr<CUDAGlobalAttr>() ||
                                 U.Graph.infoOf(Root).Effects & Launches);
                       });
}

class PrecompileAction : public ASTFrontendAction {
public:
  PrecompileAction(const ImageSettings &Settings, bool MayInstantiate,
                   bool HasDraft)
      : Settings(Settings), MayInstantiate(MayInstantiate), HasDraft(HasDraft),
        Learned{Settings.Known.Repairs} {}

  /// Instantiating what the headers use saves most of an edit's time, but a
  /// template may need what only the main file declares.
  bool instantiatedTooEarly() const {
    return MayInstantiate &&
           llvm::any_of(Facts->Errors, [](const ParseFacts::Error &Error) {
             return !Error.InstantiatedAt.empty();
           });
  }
  bool hasFatalError() const {
    return std::ranges::any_of(Facts->Errors, &ParseFacts::Error::IsFatal);
  }

  Lessons Found;
  std::optional<Image> Built;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getLangOpts().CompilingPCH = true;
    listenToParse(Compiler.getPreprocessor(), Facts);
    installDialect(Compiler, &Learned);
    Settings.BeforeParse(Compiler);
    return std::make_unique<LazyParse>(Compiler, Settings.Known.EagerBodies);
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    auto &Parse = static_cast<LazyParse &>(Compiler.getASTConsumer());
    bool IsRefused = false;
    Parse.run([&] {
      IsRefused = HasDraft &&
                  (!Facts->Errors.empty() || isHopeless(Compiler.getSema()));
      return MayInstantiate && !IsRefused;
    });
    Found = {Learned.Found, Parse.ParsedTooLate};
    if (Found.size() || instantiatedTooEarly() || hasFatalError())
      return;
    if (HasDraft && (IsRefused || !Facts->Errors.empty() ||
                     !hideDraft(Compiler.getASTContext(), *Facts)))
      return;
    Settings.AfterParse(Compiler);
    write(Compiler, Parse);
    noteFacts();
  }

  void write(CompilerInstance &Compiler, LazyParse &Parse) {
    LibraryBodies &Bodies = Parse.Bodies;
    SmallVector<char, 0> Bytes;
    // Growing would copy; pages that stay untouched cost nothing.
    Bytes.reserve(Compiler.getASTContext().getASTAllocatedMemory() / 2);
    llvm::BitstreamWriter Stream(Bytes);
    ASTWriter Writer(Stream, Bytes, Compiler.getModuleCache(),
                     Compiler.getCodeGenOpts(), {},
                     /*IncludeTimestamps=*/false);
    Writer.WriteAST(&Compiler.getSema(), "image.pch", nullptr, "");
    Built.emplace();
    // The analysis only asks which libraries there are, so one block will do.
    llvm::StringSet<> Libraries;
    for (Decl *Top : Compiler.getASTContext().getTranslationUnitDecl()->decls())
      if (Top->getLocation().isValid() &&
          (!Bodies.isLibrary(Top) ||
           (isa<NamespaceDecl>(Top) &&
            Libraries.insert(cast<NamespaceDecl>(Top)->getName()).second)))
        Built->Notes.Declarations.push_back(
            Writer.getDeclID(Top).getRawValue());
    for (const Decl *Instance : Parse.ExplicitInstances)
      Built->Notes.Declarations.push_back(
          Writer.getDeclID(Instance).getRawValue());
    auto Keep = [&](std::unique_ptr<llvm::MemoryBuffer> Part) {
      return Built->Storage.emplace_back(std::move(Part))->getBuffer();
    };
    Built->Ast = Keep(std::make_unique<llvm::SmallVectorMemoryBuffer>(
        std::move(Bytes), /*RequiresNullTerminator=*/false));
    Built->Bodies = Keep(llvm::MemoryBuffer::getMemBufferCopy(Bodies.save()));
  }

  void noteFacts() {
    ImageNotes &Notes = Built->Notes;
    Notes.Applied = Settings.Known;
    for (SourceRange Range : Facts->SkippedRanges)
      llvm::append_values(Notes.Skipped, Range.getBegin().getRawEncoding(),
                          Range.getEnd().getRawEncoding());
    for (const ParseFacts::Error &Error : Facts->Errors) {
      Notes.Errors.push_back({Error.Loc.getRawEncoding(), Error.Message});
      for (SourceLocation Loc : Error.InstantiatedAt)
        Notes.Errors.back().InstantiatedAt.push_back(Loc.getRawEncoding());
    }
  }

  const ImageSettings &Settings;
  bool MayInstantiate;
  bool HasDraft;
  Repairs Learned;
  std::shared_ptr<ParseFacts> Facts = std::make_shared<ParseFacts>();
};

} // namespace

std::optional<Image> precompile(const CompilerInvocation &Invocation,
                                const FileSystemRef &Files, Head Source,
                                ImageSettings Settings) {
  CompilerInvocation OfHead(Invocation);
  FrontendInputFile &Input = OfHead.getFrontendOpts().Inputs[0];
  Input = FrontendInputFile(Source.File, Input.getKind());
  bool HasDraft = !Source.Draft.empty();
  std::string Whole = Source.Text;
  if (HasDraft)
    Whole += llvm::formatv("\nnamespace {0} {{\n#include \"{1}\"\n}\n",
                           DraftScope, DraftFile);
  auto Text = llvm::MemoryBuffer::getMemBuffer(Whole),
       Draft = llvm::MemoryBuffer::getMemBuffer(Source.Draft);
  PreprocessorOptions &Options = OfHead.getPreprocessorOpts();
  Options.addRemappedFile(Source.File, Text.get());
  if (HasDraft)
    Options.addRemappedFile(DraftFile, Draft.get());
  Options.RetainRemappedFileBuffers = true;
  // An #if may stay open.
  Options.GeneratePreamble = true;

  bool MayInstantiate = true;
  for (unsigned Parse = 0; Parse < MaxParses; ++Parse) {
    PrecompileAction Action(Settings, MayInstantiate, HasDraft);
    DiagnosticConsumer Counted;
    if (!runAction(Action, OfHead, Files, Counted) || Action.hasFatalError())
      break;
    if (Action.Built) {
      Action.Built->Source = std::move(Source);
      return std::move(Action.Built);
    }
    if (HasDraft && !Action.Found.size())
      break;
    MayInstantiate &= Action.Found.size() || !Action.instantiatedTooEarly();
    Settings.Known.add(Action.Found);
  }
  return std::nullopt;
}

} // namespace cuda_warp
