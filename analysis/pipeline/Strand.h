// The warps of one block that share a role, evaluated with numbers.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_STRAND_H
#define CUDA_WARP_ANALYSIS_PIPELINE_STRAND_H

#include "analysis/domain/Dependencies.h"
#include "analysis/isa/Orderings.h"
#include "analysis/models/Instructions.h"
#include "analysis/pipeline/AccessRecorder.h"
#include "analysis/pipeline/ClusterRun.h"
#include "analysis/pipeline/Coroutine.h"

namespace cuda_warp {

class Strand final : ConcreteRun {
public:
  Strand(ClusterRun &Run, unsigned Block, const ThreadSet &Threads);
  ~Strand();

  /// Whether it can list more steps now.
  bool isReady() const;
  void resume();
  /// The threads that have taken all their listed steps, and have not exited.
  ThreadSet idleThreads() const;
  /// If it waits for threads that are blocked while others are idle, goes on
  /// without them. That is right if they stay blocked for good.
  bool abandonBlocked();

  bool hasListedAllSteps() const {
    return Walk.hasEnded() && !Doubt && Abandoned.empty();
  }
  bool callsUnseenCode() const { return M.Log.CallsUnseenCode; }
  bool spins() const { return Recorder && Recorder->Spins; }
  bool failsAssertion() const;

  /// Holds the open sites against their contracts, and notes the verdicts.
  void judge();

  ThreadSet Abandoned;
  /// Whether it has seen a phase incomplete, and waits for the play to rest.
  bool IsPolling = false;
  /// Why it has stopped before its end.
  std::optional<OrderDoubt> Doubt;
  clang::SourceLocation DoubtLoc;

private:
  friend AccessRecorder;

  // Strand.cpp
  void evaluate();
  void setRegisters();
  bool follows(SourceRef Code) const override {
    return Run.Given.Code.contains(Code.as<void>());
  }
  bool enters(SourceRef Function) const override {
    return Run.Setup.Sketch.Entered.contains(Function.as<void>());
  }
  bool records(const CallPath *Site) const override {
    return !Recorder && Run.Setup.Sketch.OpenSites.contains(Site);
  }
  void noteEscape(SourceRef Function) override {
    Escapers.insert(Function.as<void>());
  }
  void noteSpin() override { Run.HasSpin = true; }
  bool require(Cond Threads, const clang::Stmt *At) override;
  /// Null, and the strand stops, if \p Operand is not known.
  const Known *require(const Value &Operand, const clang::Stmt *At);
  void stop(OrderDoubt Why, const clang::Stmt *At);
  /// The active threads, if they are known.
  ThreadSet activeThreads();
  /// Lists \p New for \p Callers.
  void add(Step New, const ThreadSet &Callers);
  /// Returns when the active threads have taken all their steps.
  void catchUp();
  /// Calls \p Visit for the active threads that give equal \p Operands.
  void
  forEachGroup(llvm::ArrayRef<const Known *> Operands,
               llvm::function_ref<void(const ThreadSet &, unsigned Any)> Visit);
  /// The index of the place at \p Offset in the block with \p Rank.
  unsigned placeAt(unsigned Rank, uint32_t Offset);

  // StrandNeeds.cpp
  void demand(Dependencies &Lacking);
  void demandMemory(int64_t Address);
  void demandLatestQuestions();

  // StrandMemory.cpp
  int64_t addressOf(const clang::VarDecl *Variable) override;
  bool holdsNumbers(const Term *Address) override;
  Value load(const Place &From) override;
  void store(const Place &To, const Value &Content) override;
  const Term *contentOf(const Place &From);
  const Term *guessAt(const Known &Places, const Place &From);
  void keep(const Place &To, const Term *Content) override;
  const Term *addAtomically(const Place &Counter, const Value &Amount);
  const Term *unknownAt(const Term *Address);

  // StrandScalars.cpp
  Results execute(const Instruction &I) override;
  Results compute(const Instruction &I);
  Results access(const Instruction &I);
  Results mapAddress(const Instruction &I);
  Results elect(const Instruction &I);
  Results readResponse(const Instruction &I);

  // StrandSteps.cpp
  Results order(const Instruction &I, const Ordering &Row);
  Results useMbarrier(const Instruction &I, const Ordering &Row, Step New);
  Results testPhase(const Instruction &I, Step New);
  Results useBarrier(const Instruction &I, const Ordering &Row, Step New);
  void meet(Step New, Barrier At, const ThreadSet &Callers, bool Joins = true,
            bool Passes = true);
  void meetInWarpgroups(Step New, const ThreadSet &Callers);
  void request(const Instruction &I, const Ordering &Row, Step New);
  int32_t bytesOfBox(const Instruction &I, unsigned MapPosition);
  void cancelCluster(const Instruction &I, uint32_t Blocks);

  ClusterRun &Run;
  const unsigned Block, Rank;
  const ThreadSet Threads;
  /// Set if the run looks for hazards.
  std::unique_ptr<AccessRecorder> Recorder;
  Machine M;

  /// The threads whose steps the play must take before it goes on.
  ThreadSet Awaited;
  ThreadSet Exited;
  unsigned UnplayedSteps = 0, Cancellations = 0;
  /// The sites and mbarriers of the peeks that failed since any other step.
  llvm::DenseSet<std::pair<const CallPath *, unsigned>> FailedPeeks;
  llvm::DenseSet<const void *> Escapers;
  bool IsDemanding = false;
  Coroutine Walk;
};

} // namespace cuda_warp

#endif
