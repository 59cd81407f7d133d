#include "checks/ParseListeners.h"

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
        Facts->Errors.push_back({Info.getLocation(), std::string(Text),
                                 Level == DiagnosticsEngine::Fatal});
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
    return Info.getDiags()
        ->getDiagnosticIDs()
        ->getDescription(Info.getID())
        .starts_with("in instantiation of");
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
