// Writes a block-linear index as source text.

#ifndef CUDA_WARP_ANALYSIS_FIX_SPELLING_H
#define CUDA_WARP_ANALYSIS_FIX_SPELLING_H

#include "analysis/kernel/LinearReading.h"
#include "clang/AST/Expr.h"

namespace cuda_warp {

/// Text for \p Form that has the type of \p Old and can stand where it stands.
/// \p Parent is null if \p Old is a whole condition, initialiser or argument.
std::string spell(IndexForm Form, const clang::Expr *Old,
                  const clang::Expr *Parent, bool UsesHelpers);

class HelperIncluder {
public:
  explicit HelperIncluder(const clang::ASTContext &Context)
      : Sources(Context.getSourceManager()) {}

  /// Adds the helpers' header to the file that holds \p Use, unless it is
  /// included above that place.
  std::optional<Edit> includeAbove(clang::SourceLocation Use);

private:
  std::optional<Edit> plan(clang::FileID File, unsigned UseOffset) const;

  const clang::SourceManager &Sources;
  /// What serves one place in a file serves all below it.
  std::map<clang::FileID, std::pair<unsigned, std::optional<Edit>>> Planned;
};

} // namespace cuda_warp

#endif
