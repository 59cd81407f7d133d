// Launches as the outermost callers of a unit reach them. Their grids,
// arguments and conditions are terms over what those callers are free to give.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_LAUNCHPOINTS_H
#define CUDA_WARP_ANALYSIS_WITNESS_LAUNCHPOINTS_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

struct LaunchPoint {
  /// Owns the terms.
  Machine *Host;
  /// Holds where the host's tests let the launch happen.
  Cond Allowed = Always;
  /// Invalid for a kernel that only has a declared shape.
  clang::SourceLocation Loc;
  std::array<const Term *, 3> Grid, Block;
  /// For each parameter.
  std::vector<Cells> Arguments;
  /// The host functions on the way.
  llvm::SmallVector<const clang::FunctionDecl *, 4> Callers;
};

class LaunchPoints {
public:
  explicit LaunchPoints(ParsedUnit &U) : U(U) {}

  /// The first call evaluates the unit's host code.
  llvm::ArrayRef<LaunchPoint> of(const FunctionInfo &Kernel);
  /// For a kernel whose launches lie out of sight: any arguments, in block 0.
  LaunchPoint anywhere(const FunctionInfo &Kernel, BlockShape Shape);

private:
  ParsedUnit &U;
  std::deque<Machine> Hosts;
  llvm::DenseSet<const FunctionInfo *> Evaluated;
  std::map<const clang::Decl *, std::vector<LaunchPoint>> Found;
};

} // namespace cuda_warp

#endif
