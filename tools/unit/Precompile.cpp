#include "analysis/report/Options.h"
#include "checks/ParseListeners.h"
#include "tools/unit/Image.h"
#include "tools/unit/LazyParse.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace clang;

namespace cuda_warp {
namespace {

class PrecompileAction : public ASTFrontendAction {
public:
  PrecompileAction(const ImageSettings &Settings, bool MayInstantiate)
      : Settings(Settings), MayInstantiate(MayInstantiate),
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
    Parse.run([] {}, MayInstantiate);
    Found = {Learned.Found, Parse.ParsedTooLate};
    if (Found.size() || instantiatedTooEarly() || hasFatalError())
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
  auto Text = llvm::MemoryBuffer::getMemBuffer(Source.Text);
  PreprocessorOptions &Options = OfHead.getPreprocessorOpts();
  Options.addRemappedFile(Source.File, Text.get());
  Options.RetainRemappedFileBuffers = true;
  // An #if may stay open.
  Options.GeneratePreamble = true;

  bool MayInstantiate = true;
  for (unsigned Parse = 0; Parse < MaxParses; ++Parse) {
    PrecompileAction Action(Settings, MayInstantiate);
    DiagnosticConsumer Counted;
    if (!runAction(Action, OfHead, Files, Counted) || Action.hasFatalError())
      break;
    if (Action.Built) {
      Action.Built->Source = std::move(Source);
      return std::move(Action.Built);
    }
    MayInstantiate &= Action.Found.size() || !Action.instantiatedTooEarly();
    Settings.Known.add(Action.Found);
  }
  return std::nullopt;
}

} // namespace cuda_warp
