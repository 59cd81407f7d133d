#include "checks/WarpCheck.h"
#include "checks/CheckOptions.h"
#include "checks/Wording.h"

using namespace clang;

namespace cuda_warp {

void WarpCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  // Matchers skip system headers, where kernels and launches often live, so
  // the analysis finds its own roots.
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void WarpCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) {
  cuda_warp::storeOptions(Tidy, Stored);
}

void WarpCheck::check(const ast_matchers::MatchFinder::MatchResult &Match) {
  const Report &Result = Analysis->report(*Match.Context);
  for (const Finding &Found : Result.Findings)
    if (Found.Check == Kind)
      report(Found, *Match.Context);
  if (Kind == CheckKind::Unanalyzed)
    for (const Gap &Unseen : Result.Gaps)
      report(Unseen);
}

bool WarpCheck::isSilenced(SourceLocation Loc, const ASTContext &Context) {
  DiagnosticStorage NoArguments;
  SmallVector<tooling::Diagnostic, 0> Unmatched;
  return NoLint.shouldSuppress(
      DiagnosticsEngine::Warning,
      Diagnostic(&Context.getDiagnostics(), Loc, 0, NoArguments, ""),
      checkName(Kind), Unmatched, /*AllowIO=*/true,
      /*EnableNoLintBlocks=*/true);
}

/// Clang-tidy drops fixes that overlap, so an edit that several findings need
/// goes with the first one that --fix applies.
std::vector<FixItHint> WarpCheck::hintsFor(const Finding &Found,
                                           const ASTContext &Context) {
  bool StandsAlone = Tidy.areDiagsSelfContained() || !Found.Repair->IsCertain ||
                     !Tidy.getGlobalOptions().LineFilter.empty() ||
                     isSilenced(Found.Loc, Context);
  std::vector<FixItHint> Hints;
  for (const Edit &Change :
       llvm::concat<const Edit>(Found.Repair->Edits, Found.Repair->Includes)) {
    SourceLocation Loc = Change.Range.getBegin();
    if (Emitted.contains(Loc) && !StandsAlone)
      continue;
    if (!StandsAlone)
      Emitted.insert(Loc);
    Hints.push_back(FixItHint::CreateReplacement(Change.Range, Change.Text));
  }
  return Hints;
}

void WarpCheck::report(const Finding &Found, const ASTContext &Context) {
  std::vector<FixItHint> Hints;
  if (Found.Repair)
    Hints = hintsFor(Found, Context);
  bool IsCertain = Found.Repair && Found.Repair->IsCertain;

  // Messages quote the user's code, so they are never the format string.
  Message Text = describe(Found, Context);
  {
    DiagnosticBuilder Warning = diag(Found.Loc, "%0") << Text.Warning;
    if (!Found.Guards.empty() && Found.Guards[0].getBegin() == Found.Loc)
      Warning << Found.Guards[0];
    if (IsCertain)
      Warning << Hints;
  }
  for (const NamedLocation &Note : Text.Notes)
    diag(Note.Loc, "%0", DiagnosticIDs::Note) << Note.Name;
  if (Found.Repair && !IsCertain)
    diag(Found.Repair->Edits[0].Range.getBegin(), "%0", DiagnosticIDs::Note)
        << Text.Guess << Hints;
}

void WarpCheck::report(const Gap &Unseen) {
  Message Text = describe(Unseen);
  diag(Unseen.Loc, "%0") << Text.Warning;
  for (const NamedLocation &Note : Text.Notes)
    diag(Note.Loc, "%0", DiagnosticIDs::Note) << Note.Name;
}

} // namespace cuda_warp
