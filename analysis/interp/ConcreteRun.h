// What steers an evaluation that has numbers for all that decides its order.
//
// Such an evaluation records few events, and widens no loop that synchronises.
// Shared and global memory have numbers for addresses. Each unknown that it
// makes names its origin, so that the next attempt can do without it.

#ifndef CUDA_WARP_ANALYSIS_INTERP_CONCRETERUN_H
#define CUDA_WARP_ANALYSIS_INTERP_CONCRETERUN_H

#include "analysis/interp/Memory.h"

namespace clang {
class Stmt;
class VarDecl;
} // namespace clang

namespace cuda_warp {

struct Instruction;

class ConcreteRun : public OutsideMemory {
public:
  /// For a variable in shared or global memory.
  virtual int64_t addressOf(const clang::VarDecl *Variable) = 0;

  /// Whether a function or a loop must be walked to its end.
  virtual bool follows(SourceRef Code) const = 0;
  /// Whether a function leads to a site of interest, and whether a site's
  /// events are wanted.
  virtual bool enters(SourceRef Function) const = 0;
  virtual bool records(const CallPath *Site) const = 0;
  /// Notes that \p Function, which was skipped, may have kept a local's
  /// address.
  virtual void noteEscape(SourceRef Function) = 0;
  /// Gives a place new contents, without an access of the source.
  virtual void keep(const Place &To, const Term *Content) = 0;
  /// Notes a loop that may wait for another thread's store.
  virtual void noteSpin() = 0;
  /// Stops the evaluation, unless \p Threads are known.
  virtual bool require(Cond Threads, const clang::Stmt *At) = 0;

  /// Gives nothing for an instruction that is left to the usual models.
  virtual llvm::SmallVector<Value, 2> execute(const Instruction &I) = 0;

protected:
  ~ConcreteRun() = default;
};

} // namespace cuda_warp

#endif
