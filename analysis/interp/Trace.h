// What one evaluation of a kernel records for the judges.

#ifndef CUDA_WARP_ANALYSIS_INTERP_TRACE_H
#define CUDA_WARP_ANALYSIS_INTERP_TRACE_H

#include "analysis/contracts/Operations.h"
#include "analysis/interp/Value.h"
#include "llvm/ADT/MapVector.h"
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

/// A condition on the thread index that the active threads have passed.
struct Guard {
  const Guard *Outer;
  unsigned Depth;
  const clang::Expr *Condition;
  bool IsNegated;
  Origins From;
  /// See Value::Test.
  const clang::Expr *Test;
  /// The call of the function that holds the condition.
  const CallPath *Frame;
  Cond Before, After;
  /// Whether code under it depends on y or z, and so may mean one per row.
  mutable bool GovernsRows = false;

  bool isInside(const Guard *Other) const {
    return !Other || Depth > Other->Depth;
  }
  Value provenance() const {
    Value Provenance(nullptr, From);
    Provenance.Test = Test;
    return Provenance;
  }
};

/// One lockstep execution of an operation.
struct Event {
  const Operation *Op;
  /// Null for the marks that say which threads are still working.
  const CallPath *Site;
  Cond Active;
  /// The threads that have left the kernel, and those that have returned from
  /// a function on the way here.
  Cond Exited, Returned;
  const Guard *Guards;
  /// As Operation::Role lays them out.
  llvm::ArrayRef<Value> Operands;
  /// Not zero inside a loop whose number of iterations is unknown.
  unsigned Loop;
};

/// The block-linear indices that an expression can stand for.
enum class IndexForm : uint8_t {
  ThreadId,
  WarpId,
  LaneId,
  WarpgroupId,
  IsFirstThread,
  IsFirstWarp,
  IsFirstLane,
  Count
};

struct Trace {
  std::vector<Event> Events;
  /// The threads that pass each guard, over all its executions.
  llvm::MapVector<const clang::Expr *, ThreadSet> Passing;
  /// Guards that turned every thread away from one side, as that side's guard.
  std::vector<Guard> Refusals;
  /// While threadIdx.x is read as the linear id: for each expression that this
  /// changes, a bit for each IndexForm that it always equalled.
  llvm::DenseMap<const clang::Expr *, unsigned> Readings;
  /// Where evaluation gave up. Kernel and Loc are left for the caller.
  std::vector<Gap> Gaps;
  /// Whether code without a body ran, which may arrive at any barrier.
  bool CallsUnseenCode = false;

  bool isComplete() const { return Gaps.empty(); }
  /// Whether an error took code out of a function that ran.
  bool hasLostCode() const {
    return llvm::any_of(Gaps, [](const Gap &Unseen) {
      return Unseen.Kind == GapKind::CompileError;
    });
  }
};

} // namespace cuda_warp

#endif
