// Tells which of the values in host code may be others in the host pass.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_HOSTPASS_H
#define CUDA_WARP_ANALYSIS_SOURCE_HOSTPASS_H

#include "analysis/source/Conditionals.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace cuda_warp {

class HostPass {
public:
  HostPass(const clang::ASTContext &Context, const ParseFacts &Facts)
      : Sources(Context.getSourceManager()),
        Conditionals(Sources, Context.getLangOpts(), Facts) {}

  /// For a literal or a name in \p Function. A local counts if a conditional
  /// that the host pass takes another way has named it by then.
  bool differs(const clang::Expr *Leaf, const clang::FunctionDecl *Function);
  /// Whether the text of \p D is under such a conditional, or holds one.
  bool rewrites(const clang::Decl *D);
  /// Whether \p S spells or names a constant or a type that differs.
  bool namesDifference(const clang::Stmt *S);

private:
  friend class DifferenceFinder;

  bool differs(const clang::Decl *D);
  bool isUsers(const clang::Decl *D);

  const clang::SourceManager &Sources;
  PassConditionals Conditionals;
  llvm::DenseMap<const void *, bool> Differing;
  llvm::DenseMap<const clang::Decl *, bool> Users;
};

} // namespace cuda_warp

#endif
