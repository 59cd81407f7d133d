#include "tools/unit/LintPass.h"
#include "checks/Wording.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "tools/unit/Collector.h"
#include "tools/unit/Config.h"
#include "tools/unit/LibraryBodies.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_warp {
namespace {

/// The checks, with a diagnostics engine of their own: the compiler's goes
/// silent after a fatal error.
class Checks {
public:
  Checks(CompilerInstance &Compiler, PassSettings &Settings, LintResult &Result)
      : Settings(Settings), Tidy(std::make_unique<DefaultOptionsProvider>(
                                ClangTidyGlobalOptions(), Settings.Options)),
        Reported(Tidy, nullptr, /*RemoveIncompatibleErrors=*/false),
        Collected(Compiler.getSourceManager(), Result) {
    auto Defaults = std::make_unique<DiagnosticOptions>();
    Engine.emplace(DiagnosticIDs::create(), *Defaults, &Reported,
                   /*ShouldOwnClient=*/false);
    Tidy.setDiagnosticsEngine(std::move(Defaults), &*Engine);
    Tidy.setSourceManager(&Compiler.getSourceManager());
    Tidy.setCurrentFile(Compiler.getFrontendOpts().Inputs[0].getFile());
    Tidy.setASTContext(&Compiler.getASTContext());
    Tidy.setSelfContainedDiags(true);
    Preprocessor &PP = Compiler.getPreprocessor();
    Reported.BeginSourceFile(Compiler.getLangOpts(), &PP);

    ClangTidyCheckFactories Factories;
    registerChecks(Factories, {std::bind_front(&Checks::before, this),
                               std::bind_front(&Checks::after, this)});
    Enabled = Factories.createChecksForLanguage(&Tidy);
    for (const std::unique_ptr<ClangTidyCheck> &Check : Enabled) {
      Check->registerPPCallbacks(Compiler.getSourceManager(), &PP, &PP);
      Check->registerMatchers(&Finder);
    }
  }

  /// Returns the complaint about an invalid option, if there is one.
  std::string run(ASTContext &Context, const TextDiagnosticBuffer &Errors) {
    Finder.match(*Context.getTranslationUnitDecl(), Context);
    Reported.EndSourceFile();
    for (const ClangTidyError &Found : Reported.take()) {
      if (Found.DiagnosticName == "clang-tidy-config")
        return Found.Message.Message;
      Collected.addWarning(Found);
    }
    for (const auto &[Loc, Text] :
         llvm::make_range(Errors.err_begin(), Errors.err_end()))
      Collected.addCompileError(Loc, Text);
    return "";
  }

private:
  void before(AnalysisOptions &Options) const {
    Options.LinksUnits = true;
    Options.AvoidsHelpers = Settings.AvoidsHelpers;
    Options.ExternalLaunches = Settings.ExternalLaunches;
  }

  void after(const Report &Analysed, ASTContext &Context) {
    Collected.addReport(Analysed, Context);
    // Reported here, since only here can NOLINT and the filters apply to it.
    for (const LaunchRecord &Launch : Analysed.Launches) {
      if (Launch.KernelIsDefinedHere || Launch.MangledName.empty())
        continue;
      std::string Text = describeUndefinedKernel(Launch.Name);
      Tidy.diag(checkName(CheckKind::Unanalyzed), Launch.Loc, "%0") << Text;
      Collected.addMissingKernel(Launch, Text);
    }
    if (Settings.AfterAnalysis)
      Settings.AfterAnalysis(Analysed, Context);
  }

  PassSettings &Settings;
  ClangTidyContext Tidy;
  ClangTidyDiagnosticConsumer Reported;
  std::optional<DiagnosticsEngine> Engine;
  Collector Collected;
  std::vector<std::unique_ptr<ClangTidyCheck>> Enabled;
  ast_matchers::MatchFinder Finder;
};

class LintAction : public ASTFrontendAction {
public:
  LintAction(PassSettings &Settings, bool IsLastParse)
      : Learned{Settings.KnownRepairs}, Settings(Settings),
        IsLastParse(IsLastParse) {}

  bool needsAnotherParse() const {
    return !IsLastParse && !Learned.Found.empty();
  }

  TextDiagnosticBuffer Errors;
  Repairs Learned;
  LintResult Result;
  std::string BadOption;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Running.emplace(Compiler, Settings, Result);
    installDialect(Compiler, &Learned, instantiationsOf(Settings.Options));
    skipUnusedLibraryBodies(Compiler);
    if (Settings.BeforeParse)
      Settings.BeforeParse(Compiler);
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (!needsAnotherParse())
      check(getCompilerInstance().getASTContext());
    Running.reset();
  }

  void check(ASTContext &Context) {
    if (Context.getExternalSource()) {
      std::vector<Decl *> Parsed;
      for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
        if (!Top->isFromASTFile())
          Parsed.push_back(Top);
      Context.setTraversalScope(Parsed);
    }
    if (Settings.BeforeChecks)
      Settings.BeforeChecks(Context);
    BadOption = Running->run(Context, Errors);
  }

  PassSettings &Settings;
  bool IsLastParse;
  std::optional<Checks> Running;
};

} // namespace

llvm::Expected<LintResult> lintPass(const CompilerInvocation &Invocation,
                                    const FileSystemRef &Files,
                                    PassSettings &Settings) {
  for (unsigned Parse = 1;; ++Parse) {
    LintAction Action(Settings, Parse == MaxParses);
    if (!runAction(Action, Invocation, Files, Action.Errors))
      return llvm::createStringError(Action.Errors.err_begin() ==
                                             Action.Errors.err_end()
                                         ? "clang could not start the parse"
                                         : Action.Errors.err_begin()->second);
    if (!Action.BadOption.empty())
      return llvm::createStringError(Action.BadOption);
    if (!Action.needsAnotherParse()) {
      Action.Result.normalize();
      return std::move(Action.Result);
    }
    Settings.KnownRepairs.merge(Action.Learned.Found);
  }
}

} // namespace cuda_warp
