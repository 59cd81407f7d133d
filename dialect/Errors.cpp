#include "dialect/Parts.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Errors in code that nvcc accepts, after which clang keeps the whole node.
bool isHarmless(const Diagnostic &Info, CompilerInstance &Compiler) {
  switch (Info.getID()) {
  // '%laneid' with one '%', or an operand that only a comment names.
  case diag::err_asm_invalid_escape:
  case diag::err_asm_invalid_operand_number:
  // A local that is '__device__ __shared__'.
  case diag::err_cuda_nonstatic_constdev:
  // A deduction guide that is '__host__' alone.
  case diag::err_deduction_guide_target_attr:
    return true;
  // A __host__ __device__ function calls a host function. Clang keeps the call
  // if it defers the error to the end of the unit.
  case diag::err_ref_bad_target:
    return Compiler.getSema().CurContext->isTranslationUnit();
  default:
    return false;
  }
}

/// \p Text starts with '<'. Gives what follows the matching '>'.
StringRef afterTemplateArguments(StringRef Text) {
  for (int Depth = 0; !Text.empty() && Text[0] != ';';) {
    Depth += (Text[0] == '<') - (Text[0] == '>');
    Text = Text.drop_front();
    if (!Depth)
      break;
  }
  return Text.ltrim();
}

/// The `f` of `object.f<` or of `A<T>::B::f<`, for an error at that `f` or `A`.
SourceLocation templateNameAt(const Diagnostic &Info) {
  const SourceManager &Sources = Info.getSourceManager();
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Info.getLocation());
  StringRef Text = Sources.getBufferData(File);
  StringRef Before = Text.take_front(Offset).rtrim();
  bool IsMember =
      Before.ends_with(".") || Before.ends_with("->") || Before.ends_with("::");
  for (StringRef Name = Text.substr(Offset);; IsMember = true) {
    StringRef Rest =
        Name.drop_while([](char C) { return isAsciiIdentifierContinue(C); })
            .ltrim();
    bool HasArguments = Rest.starts_with("<");
    if (HasArguments)
      Rest = afterTemplateArguments(Rest);
    if (!Rest.consume_front("::"))
      return IsMember && HasArguments
                 ? Sources.getComposedLoc(File, Text.size() - Name.size())
                 : SourceLocation();
    Name = Rest.ltrim();
  }
}

class ErrorFilter : public DiagnosticConsumer {
public:
  ErrorFilter(CompilerInstance &Compiler, Repairs *Learned)
      : Compiler(Compiler), Next(*Compiler.getDiagnostics().getClient()),
        OwnedNext(Compiler.getDiagnostics().takeClient()), Learned(Learned) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note) {
      Hiding = isHarmless(Info, Compiler);
      Last = {Info.getID(), Info.getLocation()};
    }
    if (Hiding)
      return;
    if (Level >= DiagnosticsEngine::Error)
      learnFromError(Info);
    else if (Level == DiagnosticsEngine::Note)
      learnFromNote(Info);
    Next.HandleDiagnostic(Level, Info);
    NumErrors = Next.getNumErrors();
    NumWarnings = Next.getNumWarnings();
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void finish() override { Next.finish(); }

private:
  void learnFromError(const Diagnostic &Info) {
    switch (Info.getID()) {
    case diag::err_typename_missing:
    case diag::err_typename_missing_template:
    case diag::err_template_arg_must_be_type_suggest:
      return learn(DialectRepair::AddTypename, Last.Loc);
    case diag::err_missing_dependent_template_keyword:
      return learn(DialectRepair::AddTemplate, Last.Loc);
    // 'object.f<N>(x)' or 'T::f<N>(x)' was read as two comparisons.
    case diag::err_template_kw_missing:
    case diag::err_bound_member_function:
    case diag::err_ovl_unresolvable:
      return learn(DialectRepair::AddTemplate, templateNameAt(Info));
    case diag::err_bad_reinterpret_cast_small_int:
      return learn(DialectRepair::AllowPointerNarrowing, Last.Loc);
    case diag::err_variable_object_no_init:
      return learn(DialectRepair::DropInitializer, Last.Loc);
    // Nvcc merges the execution spaces of a function's declarations.
    case diag::err_cuda_ovl_target:
    case diag::err_member_decl_does_not_match:
      return learn(DialectRepair::MakeHostDevice, Last.Loc);
    default:
      return;
    }
  }

  void learnFromNote(const Diagnostic &Info) {
    switch (Info.getID()) {
    case diag::note_ovl_candidate:
      ++Last.DeclaredCandidates;
      return;
    case diag::note_ovl_builtin_candidate:
      if (Last.Id == diag::err_ovl_ambiguous_oper_binary &&
          Last.DeclaredCandidates == 1)
        learn(DialectRepair::PreferDeclaredOperator, Last.Loc);
      return;
    case diag::note_previous_declaration:
      if (Last.Id == diag::err_cuda_ovl_target)
        learn(DialectRepair::MakeHostDevice, Info.getLocation());
      return;
    // Nvcc lets both sides call what is constexpr or defaulted.
    case diag::note_ovl_candidate_bad_target:
      return learn(DialectRepair::MakeHostDevice, Info.getLocation());
    default:
      return;
    }
  }

  void learn(DialectRepair::Action Needed, SourceLocation Loc) {
    const SourceManager &Sources = Compiler.getSourceManager();
    // The toolkit and the C++ library overload by execution space on purpose.
    if (!Learned || Loc.isInvalid() ||
        (Needed == DialectRepair::MakeHostDevice &&
         Sources.isInSystemHeader(Loc)))
      return;
    Loc = Sources.getSpellingLoc(Loc);
    DialectRepair Missing{Sources.getFilename(Loc).str(),
                          Sources.getFileOffset(Loc), Needed};
    if (!Learned->Known.contains(Missing))
      Learned->Found.insert(std::move(Missing));
  }

  CompilerInstance &Compiler;
  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> OwnedNext;
  Repairs *Learned;
  bool Hiding = false;
  /// The diagnostic that the next notes belong to.
  struct {
    unsigned Id = 0;
    SourceLocation Loc;
    unsigned DeclaredCandidates = 0;
  } Last;
};

} // namespace

void filterErrors(CompilerInstance &Compiler, Repairs *Learned) {
  Compiler.getDiagnostics().setClient(new ErrorFilter(Compiler, Learned));
}

} // namespace cuda_warp
