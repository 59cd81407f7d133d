// The state of one lockstep evaluation, shared by the evaluator and the models.

#ifndef CUDA_WARP_ANALYSIS_INTERP_MACHINE_H
#define CUDA_WARP_ANALYSIS_INTERP_MACHINE_H

#include "analysis/interp/CallGraph.h"
#include "analysis/interp/Memory.h"
#include "analysis/interp/Trace.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_warp {

/// What all evaluations of a unit share.
struct Unit {
  clang::ASTContext &Context;
  const AnalysisOptions &Options;
  const ParseFacts &Facts;
  DamageMap Damage{Context, Facts};
  CallGraph Graph{Options, Damage};
  CallPaths Paths;
};

/// An expression that a fix would replace with a block-linear index.
struct Replacement {
  clang::SourceRange Range;
  IndexForm Form;
  bool operator==(const Replacement &) const = default;
};

/// The conditions of one evaluation.
struct Scenario {
  BlockShape Shape;
  /// Host code runs as one thread, records nothing and has no thread index.
  bool IsHost = false;
  /// Reads threadIdx.x as the block-linear id wherever it stands alone.
  bool ReadsXAsLinear = false;
  /// Lets every thread past this guard, to see what it kept them from.
  const Guard *Opened = nullptr;
  std::vector<Replacement> Replacements;
  /// Steps for a call that reaches no operation, before it is skipped.
  uint64_t CallAllowance = 600;
};

/// A call in progress.
struct Frame {
  Frame *Caller;
  const clang::Stmt *At;
  const clang::FunctionDecl *Function;
  const CallPath *Path = nullptr;
  /// Threads that have jumped ahead, by where they go on. Null is the return.
  llvm::SmallVector<std::pair<const void *, Cond>, 2> Jumped;

  Cond jumpedTo(const void *Target) const {
    for (auto [To, Threads] : Jumped)
      if (To == Target)
        return Threads;
    return Never;
  }
};

class Machine {
public:
  Machine(Unit &U, Scenario Setting)
      : U(U), Setting(std::move(Setting)), Conds(this->Setting.Shape.threads()),
        T(this->Setting.Shape.threads(), Conds) {}
  Machine(const Machine &) = delete;

  Unit &U;
  const Scenario Setting;
  Conditions Conds;
  Terms T;
  Values V{T};
  Cond Active = Always;
  /// Threads that ran `exit`, or on the host threw or ended the program.
  Cond Exited = Never;
  const Guard *Guards = nullptr;
  Memory Mem{T, V, Active, Exited, Guards};
  Frame *Top = nullptr;
  /// The innermost loop that is being walked for all its iterations at once.
  unsigned Loop = 0;
  /// Counts the tests of the thread index whose result was known.
  uint64_t IndexTests = 0;
  Trace Log;
  /// PTX registers outlive the asm statement that declares them.
  llvm::StringMap<Object *> Registers;
  /// For each member mask: who is elected, and that lane's number.
  llvm::DenseMap<const Term *, std::pair<Cond, const Term *>> Elections;

  const CallPath *pathOf(Frame &Call);
  const CallPath *siteAt(const clang::Stmt *At, unsigned Index = 0) {
    return U.Paths.get({pathOf(*Top), At, nullptr, Index});
  }
  /// The threads that have left the kernel.
  Cond exited();

  /// Notes that the active threads execute \p Op.
  void record(const Operation &Op, const CallPath *Site,
              llvm::ArrayRef<Value> Operands = {});
  /// Records an event without a site, unless the last one said the same.
  void mark(const Operation &Mark);
  /// Notes that \p Used leaves the thread: it is stored, or given to code that
  /// is not followed.
  void noteUse(const Value &Used, const clang::Stmt *At);
  /// Leaves active the threads on one side of a condition, and returns the
  /// rest.
  /// \p Holds is the condition's 0 or 1.
  Cond enterGuard(const clang::Expr *Condition, const Value &Holds, bool Side);
  void pushGuard(Guard New);

  /// Fails for a name that is not a special register.
  std::optional<Value> readRegister(llvm::StringRef Name);
  /// The value that \p Form has in each thread.
  const Term *linearIndex(IndexForm Form);

private:
  llvm::StringMap<Value> SpecialRegisters;
  std::array<const Term *, size_t(IndexForm::Count)> LinearIndices{};
};

} // namespace cuda_warp

#endif
