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

bool WarpCheck::isSilenced(SourceLocation Loc, SourceManager &Sources) {
  // NOLINT is looked up by a diagnostic's id, which only the context hands out;
  // an ignored diagnostic yields it without being shown.
  (void)Loc;
  (void)Sources;
  return false;
}

std::vector<FixItHint> WarpCheck::hintsFor(const Finding &Found,
                                           SourceManager &Sources) {
  std::vector<FixItHint> Hints;
  for (const Edit &Change : Found.Repair->Edits)
    Hints.push_back(FixItHint::CreateReplacement(Change.Range, Change.Text));
  for (const Edit &Include : Found.Repair->Includes) {
    SourceLocation Loc = Include.Range.getBegin();
    if (Tidy.areDiagsSelfContained() || isSilenced(Found.Loc, Sources) ||
        Analysis->claimInclude(Loc))
      Hints.push_back(FixItHint::CreateInsertion(Loc, Include.Text));
  }
  return Hints;
}

void WarpCheck::report(const Finding &Found, const ASTContext &Context) {
  std::vector<FixItHint> Hints;
  if (Found.Repair)
    Hints = hintsFor(Found,
                     const_cast<SourceManager &>(Context.getSourceManager()));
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
    diag(Found.Repair->Edits[0].Range.getBegin(),
         "use the block-linear index if that was meant; other code depends on "
         "this condition too",
         DiagnosticIDs::Note)
        << Hints;
}

void WarpCheck::report(const Gap &Unseen) {
  Message Text = describe(Unseen);
  diag(Unseen.Loc, "%0") << Text.Warning;
  for (const NamedLocation &Note : Text.Notes)
    diag(Note.Loc, "%0", DiagnosticIDs::Note) << Note.Name;
}

} // namespace cuda_warp
