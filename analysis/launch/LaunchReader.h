// Reads kernels, shapes and arguments off an evaluation of host code.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHREADER_H
#define CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHREADER_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

/// The user's own call stands for a launch that a library makes for it.
clang::SourceLocation placeOfLaunch(const Machine &M, const LaunchCall &Call);

class LaunchReader : public HostObserver {
public:
  using Functions = llvm::DenseSet<const FunctionInfo *>;

  /// \p Open holds the functions whose launches depend on their callers.
  LaunchReader(Machine &M, const Functions &Open) : M(M), Open(Open) {}

  bool follows(const FunctionInfo &Callee) override;
  void launch(const LaunchCall &Call) override;
  size_t kernelsSeen() const override { return Kernels.size(); }
  bool needsEveryTest() const override { return false; }

  std::vector<Launch> Launches;
  /// The open functions that were entered.
  Functions Entered;
  /// The launches in the evaluated function itself that were reached.
  llvm::DenseSet<const clang::CallExpr *> OwnSites;

private:
  void readOne(const LaunchCall &Call, llvm::ArrayRef<const Term *> Parts);
  unsigned readExtent(const Term *Extent, unsigned &Excluded);
  void readArguments(Launch &L, llvm::ArrayRef<const Term *> Extents,
                     const LaunchCall &Call);

  Machine &M;
  const Functions &Open;
  Functions Kernels;
  /// Whether the extent at hand is one of the values of a run-time extent.
  bool IsInRunTimeChoice = false;
};

} // namespace cuda_warp

#endif
