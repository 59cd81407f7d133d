// The list of checks, and how a host program creates them.

#ifndef CUDA_WARP_CHECKS_REGISTRY_H
#define CUDA_WARP_CHECKS_REGISTRY_H

#include "analysis/report/Options.h"
#include "analysis/report/Report.h"
#include "clang-tidy/ClangTidyModule.h"
#include <functional>

namespace cuda_warp {

struct CheckInfo {
  CheckKind Kind;
  /// Also names the check's page, docs/checks/<Name>.md.
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
};

llvm::ArrayRef<CheckInfo> allChecks();
llvm::StringRef checkName(CheckKind Kind);

/// Lets a program that embeds the checks take part in a unit's one analysis.
struct AnalysisHooks {
  /// May add to the options that were read from the clang-tidy configuration.
  std::function<void(AnalysisOptions &)> Before;
  /// Sees the whole report, before NOLINT and filters apply.
  std::function<void(const Report &, clang::ASTContext &)> After;
};

/// Adds every check. The checks that \p Factories creates for one unit share
/// one analysis, so use one set of factories per thread. They match only the
/// TranslationUnitDecl: an embedder need not traverse the AST.
void registerChecks(clang::tidy::ClangTidyCheckFactories &Factories,
                    const AnalysisHooks &Hooks = {});

} // namespace cuda_warp

#endif
