#include "checks/ParseListeners.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace cuda_warp {
namespace {

class SkippedTextListener : public PPCallbacks {
public:
  explicit SkippedTextListener(std::shared_ptr<ParseFacts> Facts)
      : Facts(std::move(Facts)) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Facts->SkippedRanges.push_back(Range);
  }

private:
  std::shared_ptr<ParseFacts> Facts;
};

/// A statement that does not parse leaves no node behind, so only the error's
/// place tells that a kernel is incomplete.
class ErrorListener : public DiagnosticConsumer {
public:
  ErrorListener(DiagnosticsEngine &Engine, std::shared_ptr<ParseFacts> Facts)
      : Next(*Engine.getClient()), OwnedNext(Engine.takeClient()),
        Facts(std::move(Facts)) {
    copyCounts();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note) {
      // A warning that -Werror promoted leaves the AST whole.
      InError = Level >= DiagnosticsEngine::Error &&
                !Info.getDiags()->getDiagnosticIDs()->isWarningOrExtension(
                    Info.getID());
      if (InError) {
        llvm::SmallString<128> Text;
        Info.FormatDiagnostic(Text);
        Facts->Errors.push_back(
            {Info.getLocation(), std::string(Text),
             Level == DiagnosticsEngine::Fatal || isUnclosedBrace(Info)});
      }
    } else if (InError && isInstantiationNote(Info)) {
      Facts->Errors.back().InstantiatedAt.push_back(Info.getLocation());
    }
    Next.HandleDiagnostic(Level, Info);
    copyCounts();
  }
  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }
  void clear() override {
    Next.clear();
    copyCounts();
  }
  bool IncludeInDiagnosticCounts() const override {
    return Next.IncludeInDiagnosticCounts();
  }

private:
  static bool isInstantiationNote(const Diagnostic &Info) {
    return llvm::is_contained<unsigned>(
        {diag::note_template_class_instantiation_here,
         diag::note_template_member_class_here,
         diag::note_template_member_function_here,
         diag::note_function_template_spec_here,
         diag::note_template_static_data_member_def_here,
         diag::note_template_variable_def_here,
         diag::note_template_enum_def_here, diag::note_template_nsdmi_here,
         diag::note_template_type_alias_instantiation_here,
         diag::note_template_exception_spec_instantiation_here,
         diag::note_template_requirement_instantiation_here,
         diag::note_default_arg_instantiation_here,
         diag::note_default_function_arg_instantiation_here},
        Info.getID());
  }
  /// After one, the parser may skip the rest of the file.
  static bool isUnclosedBrace(const Diagnostic &Info) {
    return Info.getID() == diag::err_expected &&
           Info.getArgKind(0) == DiagnosticsEngine::ak_tokenkind &&
           Info.getRawArg(0) == tok::r_brace;
  }
  void copyCounts() {
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
  }

  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  std::shared_ptr<ParseFacts> Facts;
  bool InError = false;
};

} // namespace

void listenToParse(Preprocessor &PP, std::shared_ptr<ParseFacts> Facts) {
  PP.addPPCallbacks(std::make_unique<SkippedTextListener>(Facts));
  DiagnosticsEngine &Engine = PP.getDiagnostics();
  Engine.setClient(new ErrorListener(Engine, std::move(Facts)));
}

} // namespace cuda_warp
