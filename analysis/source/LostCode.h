// Tells which functions lost code to an error or to the default architecture.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_LOSTCODE_H
#define CUDA_WARP_ANALYSIS_SOURCE_LOSTCODE_H

#include "analysis/report/Options.h"
#include "clang/AST/ASTContext.h"

namespace cuda_warp {

class LostCode {
public:
  LostCode(const clang::ASTContext &Context, const ParseFacts &Facts);

  /// Why the AST lacks part of \p Function, if it does. \p HasErrorNodes says
  /// that its body holds nodes which stand in for bad code.
  std::optional<Gap> in(const clang::FunctionDecl *Function,
                        bool HasErrorNodes) const;
  /// Launches and kernels that a test of the architecture left out.
  std::vector<Gap> hiddenLaunches() const;
  /// The source text of \p Range, widened to whole macro expansions.
  llvm::StringRef textOf(clang::SourceRange Range) const;
  bool contains(clang::SourceRange Range, clang::SourceLocation Loc) const;

private:
  const ParseFacts::Error *errorIn(const clang::FunctionDecl *Function,
                                   bool CountsInstantiations) const;
  std::optional<Gap> hiddenByArchitecture(const clang::FunctionDecl *) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  const ParseFacts &Facts;
  bool IsDefaultArchitecture;
  /// Under the default architecture: skipped text that a newer one would show.
  std::vector<clang::SourceRange> Hidden;
};

} // namespace cuda_warp

#endif
