#include "tools/unit/LintPass.h"
#include "checks/Wording.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "tools/unit/Collector.h"
#include "tools/unit/Config.h"
#include "tools/unit/LazyParse.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_warp {
namespace {

/// They take a second or two. A GEMM of CUTLASS has several times as many.
constexpr size_t CostlyClasses = 8'000;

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
  LintAction(PassSettings &Settings, const Image *Start, bool IsLastParse)
      : Learned{Settings.Known.Repairs}, Settings(Settings), Start(Start),
        IsLastParse(IsLastParse) {}

  bool needsAnotherParse() const { return !IsLastParse && Found.size(); }

  TextDiagnosticBuffer Errors;
  Lessons Found;
  LintResult Result;
  std::string BadOption;
  bool IsCostly = false;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Running.emplace(Compiler, Settings, Result);
    installDialect(Compiler, &Learned, instantiationsOf(Settings.Options));
    if (Start)
      Start->replayIn(Compiler);
    if (Settings.BeforeParse)
      Settings.BeforeParse(Compiler);
    if (isPlain())
      return std::make_unique<ASTConsumer>();
    return std::make_unique<LazyParse>(Compiler, Settings.Known.EagerBodies,
                                       Start ? Start->Bodies : "");
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (isPlain()) {
      ASTFrontendAction::ExecuteAction();
    } else {
      auto &Parse = static_cast<LazyParse &>(Compiler.getASTConsumer());
      Parse.run([&] {
        if (Start)
          Start->narrowScope(Compiler, Parse.ExplicitInstances);
        return true;
      });
      Found.EagerBodies = Parse.ParsedTooLate;
      IsCostly =
          Parse.InstantiatedClasses > CostlyClasses && !Errors.getNumErrors();
      for (const auto &[Loc, Text] :
           llvm::concat<const TextDiagnosticBuffer::DiagList::value_type>(
               llvm::make_range(Errors.err_begin(), Errors.err_end()),
               llvm::make_range(Errors.note_begin(), Errors.note_end())))
        widenScope(Compiler.getASTContext(), Loc);
    }
    Found.Repairs = Learned.Found;
    // An error may be that of a specialisation which comes too late.
    if (Start && !Start->Source.Draft.empty() && !Found.size())
      Found.AvoidsDraft =
          Errors.getNumErrors() || extendsImage(Compiler.getASTContext());
    if (!needsAnotherParse())
      BadOption = Running->run(Compiler.getASTContext(), Errors);
    Running.reset();
  }

  bool isPlain() const { return Settings.IsPlain || IsLastParse; }

  Repairs Learned;
  PassSettings &Settings;
  const Image *Start;
  bool IsLastParse;
  std::optional<Checks> Running;
};

} // namespace

llvm::Expected<LintResult> lintPass(const CompilerInvocation &Invocation,
                                    const FileSystemRef &Files,
                                    PassSettings &Settings) {
  for (unsigned Parse = 1;; ++Parse) {
    const Image *Start = nullptr;
    if (Settings.FindImage && !Settings.IsPlain && Parse < MaxParses)
      Start = Settings.FindImage(Settings.Known);
    CompilerInvocation Own(Invocation);
    FileSystemRef Read = Start ? Start->attach(Own, Files) : Files;
    if (Start)
      Settings.Known.add(Start->Notes.Applied);
    LintAction Action(Settings, Start, Parse == MaxParses);
    if (!runAction(Action, Own, Read, Action.Errors))
      return llvm::createStringError(Action.Errors.err_begin() ==
                                             Action.Errors.err_end()
                                         ? "clang could not start the parse"
                                         : Action.Errors.err_begin()->second);
    if (!Action.BadOption.empty())
      return llvm::createStringError(Action.BadOption);
    if (!Action.needsAnotherParse()) {
      Action.Result.normalize();
      if (Action.IsCostly)
        for (const KernelResult &Kernel : Action.Result.Kernels)
          Action.Result.CostlyKernels += llvm::xxh3_64bits(Kernel.MangledName);
      return std::move(Action.Result);
    }
    Settings.Known.add(Action.Found);
  }
}

} // namespace cuda_warp
