#include "dialect/Parts.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Errors in code that nvcc accepts, after which clang keeps the whole node.
bool isHarmless(const Diagnostic &Info) {
  switch (Info.getID()) {
  // '%laneid' with one '%', or an operand that only a comment names.
  case diag::err_asm_invalid_escape:
  case diag::err_asm_invalid_operand_number:
    return true;
  default:
    return false;
  }
}

std::optional<tok::TokenKind> keywordWantedBy(const Diagnostic &Info) {
  switch (Info.getID()) {
  case diag::err_typename_missing:
  case diag::err_typename_missing_template:
  case diag::err_template_arg_must_be_type_suggest:
    return tok::kw_typename;
  case diag::err_missing_dependent_template_keyword:
    return tok::kw_template;
  default:
    return std::nullopt;
  }
}

class ErrorFilter : public DiagnosticConsumer {
public:
  ErrorFilter(DiagnosticsEngine &Engine, Repairs *Learned)
      : Next(*Engine.getClient()), OwnedNext(Engine.takeClient()),
        Learned(Learned) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Hiding = isHarmless(Info);
    if (Hiding)
      return;
    if (Learned && Level >= DiagnosticsEngine::Error)
      noteRepair(Info);
    Next.HandleDiagnostic(Level, Info);
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }

private:
  void noteRepair(const Diagnostic &Info) {
    std::optional<tok::TokenKind> Keyword = keywordWantedBy(Info);
    if (!Keyword)
      return;
    const SourceManager &Sources = Info.getSourceManager();
    SourceLocation Spelled = Sources.getSpellingLoc(Info.getLocation());
    MissingKeyword Missing{Sources.getFilename(Spelled).str(),
                           Sources.getFileOffset(Spelled), *Keyword};
    if (!Learned->Known.contains(Missing))
      Learned->Found.insert(std::move(Missing));
  }

  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  Repairs *Learned;
  bool Hiding = false;
};

} // namespace

void filterErrors(Preprocessor &PP, Repairs *Learned) {
  DiagnosticsEngine &Engine = PP.getDiagnostics();
  Engine.setClient(new ErrorFilter(Engine, Learned));
}

} // namespace cuda_warp
