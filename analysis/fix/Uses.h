// Where a local variable or a helper is used.

#ifndef CUDA_WARP_ANALYSIS_FIX_USES_H
#define CUDA_WARP_ANALYSIS_FIX_USES_H

#include "analysis/interp/CallGraph.h"
#include "analysis/source/Walk.h"

namespace cuda_warp {

/// Whether \p E names a local or a member.
bool isVariable(const clang::Expr *E);

/// Reads each function once, however many questions are asked about it.
class Uses {
public:
  /// The expressions in which a use is expected.
  llvm::DenseSet<const clang::Expr *> Allowed;

  /// Whether anything but its initialiser may give \p Variable a value.
  bool isReassigned(const clang::VarDecl *Variable);
  /// Whether each use of \p Variable is inside one of Allowed, or initialises a
  /// variable of which the same is true.
  bool isOnlyUsedInAllowed(const clang::VarDecl *Variable);
  /// Whether each call of \p Helper, in any instantiation and any unit, is
  /// inside one of Allowed.
  bool isOnlyCalledInAllowed(const FunctionInfo &Helper,
                             const CallGraph &Graph);

private:
  void read(const clang::FunctionDecl *Function);

  llvm::DenseSet<const clang::FunctionDecl *> Read;
  llvm::DenseSet<const clang::Decl *> Reassigned, UsedElsewhere;
  /// The integers that each variable helps to initialise.
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::VarDecl *, 1>>
      Copies;
  llvm::DenseMap<const void *, bool> Answers;
};

} // namespace cuda_warp

#endif
