// The one analysis of a unit that all its checks report from.

#ifndef CUDA_WARP_CHECKS_SHAREDANALYSIS_H
#define CUDA_WARP_CHECKS_SHAREDANALYSIS_H

#include "checks/Registry.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"

namespace cuda_warp {

class SharedAnalysis {
public:
  SharedAnalysis(clang::tidy::ClangTidyContext &Tidy, AnalysisHooks Hooks);

  /// Starts to collect what the parse sees and the AST forgets.
  void watch(clang::Preprocessor &PP);
  /// Analyses the unit on the first call.
  const Report &report(clang::ASTContext &Context);

private:
  AnalysisHooks Hooks;
  AnalysisOptions Options;
  clang::Preprocessor *Watched = nullptr;
  /// Shared with the parse's listeners, which may outlive the checks.
  std::shared_ptr<ParseFacts> Facts = std::make_shared<ParseFacts>();
  std::optional<Report> Result;
};

} // namespace cuda_warp

#endif
