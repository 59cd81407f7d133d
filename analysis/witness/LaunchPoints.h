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
  /// Null where the launch gives none.
  std::array<const Term *, 3> Cluster{};
  const Term *Overlaps = nullptr;
  /// For each parameter.
  std::vector<Cells> Arguments;
  /// The host functions on the way.
  llvm::SmallVector<const clang::FunctionDecl *, 4> Callers;
  /// How many launches of the kernel came this way before.
  size_t Repeat = 0;
};

class LaunchPoints {
public:
  /// With \p WantsNumbers, long calls are followed too, so that the program's
  /// own sizes come out. The only caller is then `main`, with no arguments.
  explicit LaunchPoints(ParsedUnit &U, bool WantsNumbers = false)
      : U(U), WantsNumbers(WantsNumbers) {}

  /// The first call evaluates the unit's host code.
  llvm::ArrayRef<LaunchPoint> of(const FunctionInfo &Kernel);
  /// The same launch, when its outermost caller is given \p Arguments. Null if
  /// it then does not happen.
  const LaunchPoint *again(const LaunchPoint &Point, const FunctionInfo &Kernel,
                           const std::vector<KnownArgument> &Arguments);
  /// For a kernel whose launches lie out of sight: any arguments but the
  /// configured ones, in block 0. Unless they \p AreFree, they may depend on
  /// each
  /// other, and get no numbers.
  LaunchPoint anywhere(const Launch &L, BlockShape Shape, bool AreFree = true);

private:
  using ByKernel = std::map<const clang::Decl *, std::vector<LaunchPoint>>;
  void evaluate(const clang::FunctionDecl *Root,
                std::vector<KnownArgument> Arguments, ByKernel &Into);

  ParsedUnit &U;
  bool WantsNumbers;
  std::deque<Machine> Hosts;
  llvm::DenseSet<const FunctionInfo *> Evaluated;
  ByKernel Found;
  std::map<std::pair<const clang::Decl *, std::vector<KnownArgument>>, ByKernel>
      FoundAgain;
};

} // namespace cuda_warp

#endif
