#include "dialect/Parts.h"
#include "clang/Basic/CharInfo.h"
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

/// Whether the error is at the `f` of `object.f<`.
bool isAtMemberTemplate(const Diagnostic &Info) {
  const SourceManager &Sources = Info.getSourceManager();
  auto [File, Offset] =
      Sources.getDecomposedLoc(Sources.getSpellingLoc(Info.getLocation()));
  StringRef Text = Sources.getBufferData(File);
  StringRef Before = Text.take_front(Offset).rtrim();
  StringRef After = Text.substr(Offset).drop_while(
      [](char C) { return isAsciiIdentifierContinue(C); });
  return (Before.ends_with(".") || Before.ends_with("->")) &&
         After.ltrim().starts_with("<");
}

std::optional<DialectRepair::Action> repairFor(const Diagnostic &Info) {
  switch (Info.getID()) {
  case diag::err_typename_missing:
  case diag::err_typename_missing_template:
  case diag::err_template_arg_must_be_type_suggest:
    return DialectRepair::AddTypename;
  case diag::err_missing_dependent_template_keyword:
  case diag::err_template_kw_missing:
    return DialectRepair::AddTemplate;
  // 'object.f<N>(x)' was read as two comparisons.
  case diag::err_bound_member_function:
  case diag::err_ovl_unresolvable:
    return isAtMemberTemplate(Info) ? std::optional(DialectRepair::AddTemplate)
                                    : std::nullopt;
  case diag::err_bad_reinterpret_cast_small_int:
    return DialectRepair::AllowPointerNarrowing;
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
    std::optional<DialectRepair::Action> Needed = repairFor(Info);
    if (!Needed)
      return;
    const SourceManager &Sources = Info.getSourceManager();
    SourceLocation Spelled = Sources.getSpellingLoc(Info.getLocation());
    DialectRepair Missing{Sources.getFilename(Spelled).str(),
                          Sources.getFileOffset(Spelled), *Needed};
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
