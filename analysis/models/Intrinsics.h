// The compiler's and the runtime's functions, which are known by name.

#ifndef CUDA_WARP_ANALYSIS_MODELS_INTRINSICS_H
#define CUDA_WARP_ANALYSIS_MODELS_INTRINSICS_H

#include "analysis/contracts/Operations.h"
#include "clang/AST/Decl.h"

namespace cuda_warp {

struct Intrinsic {
  enum Form : uint8_t {
    None,
    /// Does what the PTX instruction or special register in Ptx does.
    Instruction,
    Register,
    /// Returns its first argument.
    Identity,
    /// Its result depends on its arguments alone, and it writes nothing.
    Function,
    /// The same, but it may write through its arguments.
    Computation,
    Atomic,
    Copy,
    Fill,
    /// Launches, with the arguments that cudaLaunchKernel has.
    Launch,
    /// The same for cudaLaunchKernelExC, and for cudaGraphAddKernelNode.
    LaunchWithConfig,
    LaunchAsNode,
  } Kind = None;
  /// A mnemonic, or the name of a register.
  std::string Ptx;
  /// For each source operand of the instruction: a digit, which picks an
  /// argument, or 'z' for zero. Empty when they are the arguments in order.
  llvm::StringRef Operands;
  const Operation *Op = nullptr;

  explicit operator bool() const { return Kind != None; }
  bool launches() const { return Kind >= Launch; }
};

Intrinsic findIntrinsic(const clang::FunctionDecl *Function);

/// Whether threads that give an instruction equal operands get equal results.
bool isFunctionOfOperands(llvm::StringRef Mnemonic);
/// Whether \p Name is a special register that threads of a block differ in.
bool registerVaries(llvm::StringRef Name);

} // namespace cuda_warp

#endif
