// Reads kernels, shapes and arguments off an evaluation of host code.

#ifndef CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHREADER_H
#define CUDA_WARP_ANALYSIS_LAUNCH_LAUNCHREADER_H

#include "analysis/launch/Launch.h"

namespace cuda_warp {

class LaunchReader : public HostObserver {
public:
  using Functions = llvm::DenseSet<const FunctionInfo *>;

  /// \p Open holds the functions whose launches depend on their callers.
  LaunchReader(Machine &M, const Functions &Open) : M(M), Open(Open) {}

  bool follows(const FunctionInfo &Callee) override;
  void launch(const clang::CallExpr *At, const Value &Kernel,
              const Value &Block, llvm::ArrayRef<Value> Arguments) override;
  void launch(const clang::CallExpr *At, const Intrinsic &Function,
              llvm::ArrayRef<Value> Arguments) override;
  size_t kernelsSeen() const override { return Kernels.size(); }

  std::vector<Launch> Launches;
  /// The open functions that were entered.
  Functions Entered;
  /// The launches in the evaluated function itself that were reached.
  llvm::DenseSet<const clang::CallExpr *> OwnSites;

private:
  /// Gives the address of a kernel's argument.
  using ArgumentFinder = llvm::function_ref<Value(unsigned Index)>;

  void read(const clang::CallExpr *At, const Value &Kernel, const Value &Block,
            ArgumentFinder AddressOf);
  void readOne(const clang::CallExpr *At, llvm::ArrayRef<const Term *> Parts,
               ArgumentFinder AddressOf);
  unsigned readExtent(const Term *Extent, unsigned &Excluded);
  void readArguments(Launch &L, llvm::ArrayRef<const Term *> Extents,
                     ArgumentFinder AddressOf);
  bool isPossible(Relation Rel, const Term *Extent, int64_t Number);

  Machine &M;
  const Functions &Open;
  Functions Kernels;
  /// Whether the extent at hand is one of the values of a run-time extent.
  bool IsInRunTimeChoice = false;
};

} // namespace cuda_warp

#endif
