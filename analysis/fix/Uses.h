// Where a local variable comes from, and where it is used.

#ifndef CUDA_WARP_ANALYSIS_FIX_USES_H
#define CUDA_WARP_ANALYSIS_FIX_USES_H

#include "analysis/Walk.h"
#include "analysis/interp/CallGraph.h"
#include "analysis/interp/Trace.h"

namespace cuda_warp {

/// Whether \p E names a local or a member.
bool isVariable(const clang::Expr *E);

/// Whether anything but its initialiser may give \p Variable a value.
bool isReassigned(const clang::VarDecl *Variable);
/// Whether each use of \p Variable is inside one of \p Allowed, or initialises
/// a variable of which the same is true.
bool isOnlyUsedIn(const clang::VarDecl *Variable,
                  const llvm::DenseSet<const clang::Expr *> &Allowed);
/// Whether each call of \p Helper, in any instantiation and any unit, is inside
/// one of \p Allowed.
bool isOnlyCalledIn(const FunctionInfo &Helper, const CallGraph &Graph,
                    const llvm::DenseSet<const clang::Expr *> &Allowed);
/// What the call that \p Frame stands for passes as \p Parameter, if the caller
/// wrote it out.
const clang::Expr *argumentFor(const clang::ParmVarDecl *Parameter,
                               const CallPath *Frame);

} // namespace cuda_warp

#endif
