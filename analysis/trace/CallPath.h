// Names the places where events happen.

#ifndef CUDA_WARP_ANALYSIS_TRACE_CALLPATH_H
#define CUDA_WARP_ANALYSIS_TRACE_CALLPATH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace cuda_warp {

/// A call, or an instruction, under the chain of calls that led to it. Equal
/// paths are one object in every evaluation of a unit, so a path names a site.
struct CallPath {
  const CallPath *Caller;
  const clang::Stmt *At;
  /// Null for an instruction. The root has no Caller and calls the kernel.
  const clang::FunctionDecl *Callee;
  /// Tells apart the instructions of one asm statement.
  unsigned Index;
};

class CallPaths {
public:
  const CallPath *get(const CallPath &Step) {
    const CallPath *&Slot =
        All[{Step.Caller, Step.At, Step.Callee, Step.Index}];
    return Slot ? Slot : Slot = new (Arena) CallPath(Step);
  }

private:
  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<std::tuple<const CallPath *, const clang::Stmt *,
                            const clang::FunctionDecl *, unsigned>,
                 const CallPath *>
      All;
};

} // namespace cuda_warp

#endif
