// What stands for the code that is not walked: built-ins, inline PTX and
// library functions that are known by name. The implementations are in models/.

#ifndef CUDA_WARP_ANALYSIS_INTERP_MODELS_H
#define CUDA_WARP_ANALYSIS_INTERP_MODELS_H

#include "analysis/interp/Memory.h"
#include "analysis/isa/Operations.h"
#include "clang/AST/Stmt.h"

namespace cuda_warp {

class Machine;
struct FunctionInfo;

enum Effect : unsigned {
  /// Writes something other than its own locals.
  Writes = 1 << 0,
  /// May give different threads different results for equal arguments.
  Varies = 1 << 1,
  ReadsX = 1 << 2,
  NamesShared = 1 << 3,
  /// Has code that the AST lacks.
  LacksCode = 1 << 4,
  CallsIndirectly = 1 << 5,
  Launches = 1 << 6,
  Exits = 1 << 7,
  CallsUnseenCode = 1 << 8,
  /// Shares a PTX register or scope with other asm statements.
  SharesRegisters = 1 << 9,
  CastsAwayConst = 1 << 10,
  /// Traps, throws or ends the program if something is not as it expects.
  Asserts = 1 << 11,
  /// Has an instruction that orders warps, and one that orders a whole grid.
  Orders = 1 << 12,
  OrdersGrid = 1 << 13,
  /// Writes shared or global memory from PTX.
  StoresInPtx = 1 << 14,
  /// Has PTX that touches shared memory or a tensor map, and PTX that fences,
  /// groups or awaits such accesses.
  AccessesInPtx = 1 << 15,
  CompletesAccesses = 1 << 16,
  AwaitsEarlierKernel = 1 << 17,
};

/// What a piece of code can do, as read without running it.
struct Footprint {
  OperationSet Operations;
  unsigned Effects = 0;

  /// Returns whether that added anything.
  bool absorb(const Footprint &Other) {
    Footprint Before = *this;
    Operations |= Other.Operations;
    Effects |= Other.Effects;
    return Operations != Before.Operations || Effects != Before.Effects;
  }
};

/// A call whose operands have been evaluated.
struct Call {
  const FunctionInfo &Callee;
  const clang::Stmt *At;
  Value This;
  /// Scalars by value; classes and referents by address.
  llvm::ArrayRef<Value> Arguments;
  Value ResultAddress;
};

/// What a model may leave to the evaluator.
class CallEvaluator {
public:
  /// Walks the body, as if there were no model.
  virtual Value follow(const Call &C) = 0;
  /// Gives an unknown result, and forgets what the call may have written.
  virtual Value summarize(const Call &C, Imprecision Why) = 0;
  virtual void copyObject(const Place &To, const Value &Source,
                          const clang::Expr *At) = 0;

protected:
  ~CallEvaluator() = default;
};

class CallModel {
public:
  virtual ~CallModel() = default;
  virtual Value evaluate(Machine &M, const Call &C,
                         CallEvaluator &Evaluator) const = 0;

  Footprint Does;
  /// Whether it only adds to the body, which is still read.
  bool KeepsBody = false;
};

class Models {
public:
  virtual ~Models() = default;
  /// Null for an ordinary function. Asked once for each.
  virtual std::unique_ptr<CallModel>
  modelOf(const clang::FunctionDecl *Function) = 0;
  /// Runs a call whose callee is known by its type alone, as an entry point of
  /// the driver is. Returns whether it has, and then the result is zero.
  virtual bool callThroughPointer(Machine &M, const clang::CallExpr *At,
                                  llvm::ArrayRef<Value> Arguments) = 0;
  virtual Footprint footprintOf(const clang::GCCAsmStmt *Asm) = 0;
  /// \p Operands holds the outputs, then the inputs. An output that is not also
  /// read has no term on entry; all outputs have their new values on return.
  virtual void execute(Machine &M, const clang::GCCAsmStmt *Asm,
                       llvm::MutableArrayRef<Value> Operands) = 0;
  /// Runs the instruction that the scenario of \p M inserts.
  virtual void executeInserted(Machine &M) = 0;
};

} // namespace cuda_warp

#endif
