// Where in the source to show a site or a fault, and under which name.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_PLACES_H
#define CUDA_WARP_ANALYSIS_KERNEL_PLACES_H

#include "analysis/kernel/Blame.h"
#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// A site's chain of calls, from the kernel down to the instruction.
class SitePath {
public:
  explicit SitePath(const CallPath *Site);

  llvm::ArrayRef<const CallPath *> steps() const { return Steps; }
  /// The innermost step that the user wrote, above any thin wrapper of theirs.
  /// Null if the whole kernel is a library's.
  const CallPath *userStep() const;
  /// Falls back on the innermost step above any thin wrapper.
  clang::SourceLocation userLoc() const;
  /// The intrinsic that the user calls, or else the instruction.
  std::string nameOf(const Operation &Op) const;

private:
  /// Ends at a call of an intrinsic, whose insides tell a reader nothing.
  llvm::SmallVector<const CallPath *, 8> Steps;
};

clang::SourceLocation locOf(const CallPath *Step);

/// What the call that \p Frame stands for passes as \p Parameter, if the caller
/// wrote it out.
const clang::Expr *argumentFor(const clang::ParmVarDecl *Parameter,
                               const CallPath *Frame);

/// All of a finding but its fix and its Causes.
Finding describeViolation(const Violation &B, const Launch &L,
                          BlockShape Shape);

} // namespace cuda_warp

#endif
