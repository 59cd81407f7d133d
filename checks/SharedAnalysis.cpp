#include "checks/SharedAnalysis.h"
#include "analysis/Analyze.h"
#include "checks/CheckOptions.h"
#include "checks/ParseListeners.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_warp {

SharedAnalysis::SharedAnalysis(tidy::ClangTidyContext &Tidy,
                               AnalysisHooks Hooks)
    : Hooks(std::move(Hooks)), Options(readOptions(Tidy)) {}

void SharedAnalysis::watch(Preprocessor &PP) {
  if (!std::exchange(Watched, &PP))
    listenToParse(PP, Facts);
}

static bool canIncludeHelpers(Preprocessor &PP) {
  return PP.getHeaderSearchInfo()
      .LookupFile("cuda_warp/linear.cuh", SourceLocation(), /*isAngled=*/true,
                  nullptr, nullptr, {}, nullptr, nullptr, nullptr, nullptr,
                  nullptr, nullptr)
      .has_value();
}

const Report &SharedAnalysis::report(ASTContext &Context) {
  if (Result)
    return *Result;
  Facts->Macros = Watched;
  Facts->CanIncludeHelpers = Watched && canIncludeHelpers(*Watched);
  if (Hooks.Before)
    Hooks.Before(Options);
  Result = analyzeUnit(Context, Options, *Facts);
  if (Hooks.After)
    Hooks.After(*Result, Context);
  return *Result;
}

} // namespace cuda_warp
