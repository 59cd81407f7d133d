// The state of one lockstep evaluation, shared by the evaluator and the models.

#ifndef CUDA_WARP_ANALYSIS_INTERP_MACHINE_H
#define CUDA_WARP_ANALYSIS_INTERP_MACHINE_H

#include "analysis/interp/AccessWatcher.h"
#include "analysis/interp/CallGraph.h"
#include "analysis/interp/ConcreteRun.h"
#include "analysis/isa/PtxParser.h"
#include "analysis/trace/Trace.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_warp {

/// What all evaluations of a unit share.
struct ParsedUnit {
  clang::ASTContext &Context;
  const AnalysisOptions &Options;
  const ParseFacts &Facts;
  Models &Known;
  LostCode Lost{Context, Facts};
  HostPass OnHost{Context, Facts};
  CallGraph Graph{Known, Lost, OnHost};
  CallPaths Paths;
};

/// Another way to answer for the thread index than the hardware's.
class IndexReading {
public:
  virtual ~IndexReading() = default;
  virtual Value threadX(Machine &M, Value Real) = 0;
  /// Sees the value of each expression, and may put another in its place.
  virtual Value valueOf(Machine &M, const clang::Expr *E,
                        const Value &Real) = 0;
};

/// The grid and the block are addresses of a dim3.
struct LaunchCall {
  const clang::CallExpr *At;
  Value Kernel, Grid, Block;
  /// Gives the address of one of the kernel's arguments, or no term.
  llvm::function_ref<Value(unsigned Index)> ArgumentAt;
  /// The cluster's extents, where the launch gives any.
  std::array<const Term *, 3> Cluster{};
  /// Not zero if the kernel may start before the one before it has ended.
  const Term *Overlaps = nullptr;
};

/// Steers and observes an evaluation of host code.
class HostObserver {
public:
  virtual ~HostObserver() = default;
  /// Whether a call must be followed, however long it is.
  virtual bool follows(const FunctionInfo &Callee) = 0;
  virtual void launch(const LaunchCall &Launch) = 0;
  /// How many different kernels have been launched so far.
  virtual size_t kernelsSeen() const = 0;
  /// If not, a check of the arguments that is too intricate may be taken to
  /// pass.
  virtual bool needsEveryTest() const { return true; }
};

/// Global memory that a witness has put numbers in.
class KnownMemory {
public:
  virtual ~KnownMemory() = default;
  /// Null for data, which stays unknown.
  virtual const Term *load(Machine &M, const Place &From) = 0;
  virtual void noteStore(const Term *Address) = 0;
};

/// An instruction that is tried before a statement, as a fix would put it
/// there.
struct Insertion {
  const clang::Stmt *Before = nullptr;
  llvm::StringRef Instruction;
  /// Tells its site from those of the statement.
  static constexpr unsigned Index = 1 << 30;
};

/// The conditions of one evaluation.
struct Scenario {
  BlockShape Shape;
  /// Lets every thread past this guard, to see what it kept them from.
  const Guard *Opened = nullptr;
  IndexReading *Index = nullptr;
  /// Steps for a call that reaches no operation, before it is skipped.
  uint64_t CallAllowance = 600;
  /// Holds if it is below the budget of the options.
  uint64_t StepLimit = UINT64_MAX;
  /// Multiplies the limits on unrolling a loop that synchronises.
  unsigned UnrollFactor = 1;
  /// The special registers that a witness fixes, such as "ctaid.x".
  llvm::ArrayRef<std::pair<std::string, int64_t>> Registers;
  KnownMemory *Globals = nullptr;
  /// Whether floating-point constants are folded, and host code runs as it
  /// would on a machine with a GPU, where every call of the toolkit succeeds.
  bool WantsNumbers = false;
  ConcreteRun *Concrete = nullptr;
  AccessWatcher *Watcher = nullptr;
  Insertion Inserted;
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

/// A pair of braces in PTX. It may open in one asm statement and close in
/// another.
struct RegisterScope {
  /// What each of its registers starts as.
  Object Blank{Object::Local};
  llvm::SmallVector<const PtxRegisters *> Declared;
  llvm::StringMap<Object *> Registers;
};

class Machine {
public:
  Machine(ParsedUnit &U, const Scenario &Setting)
      : U(U), Setting(Setting), Conds(Setting.Shape.threads()),
        T(Setting.Shape.threads(), Conds), Log{Setting.Shape} {
    Mem.Outside = Setting.Concrete;
  }
  Machine(const Machine &) = delete;

  ParsedUnit &U;
  const Scenario Setting;
  /// Set for host code, which runs as one thread and records nothing.
  HostObserver *Host = nullptr;
  /// Once set, the evaluation unwinds.
  bool IsStopped = false;
  Conditions Conds;
  Terms T;
  Values V{T};
  Cond Active = Always;
  /// Threads that ran `exit`, or on the host threw or ended the program.
  Cond Exited = Never;
  const Guard *Guards = nullptr;
  Memory Mem{T, V, Active, Exited, Guards};
  Frame *Top = nullptr;
  /// The expression that was evaluated last, and so names the next access.
  const clang::Stmt *Latest = nullptr;
  /// The innermost loop that is being walked for all its iterations at once,
  /// and how many such loops there have been.
  unsigned Loop = 0, Loops = 0;
  /// Counts the tests of the thread index whose result was known.
  uint64_t IndexTests = 0;
  /// Counts the tensor maps that host code has encoded.
  uint64_t TensorMaps = 0;
  /// Whether options have been made smaller than their defaults.
  bool HasShrunkSizes = false;

  Trace Log;
  /// Where evaluation gave up. Kernel and Loc are left for the caller.
  std::vector<Gap> Gaps;
  /// The threads that pass each guard, over all its executions.
  llvm::MapVector<const clang::Expr *, ThreadSet> Passing;
  /// Guards that turned every thread away from one side, as that side's guard.
  std::vector<Guard> UnpassedGuards;
  /// The threads that reach each failed assertion. No allowed input has any.
  std::vector<Cond> Traps;

  /// The models' state. The first scope is the function's own.
  llvm::SmallVector<RegisterScope, 2> RegisterScopes{1};
  llvm::StringMap<Value> SpecialRegisters;
  /// For each member mask: who is elected, and that lane's number.
  llvm::DenseMap<const Term *, std::pair<Cond, const Term *>> Elections;

  const CallPath *pathOf(Frame &Call);
  const CallPath *siteAt(const clang::Stmt *At, unsigned Index = 0) {
    return U.Paths.get({pathOf(*Top), At, nullptr, Index});
  }
  /// The threads that have left the kernel, and those that have returned from
  /// any call in progress.
  Cond exited();
  Cond returned();
  void exit() { Exited = Conds.either(Exited, std::exchange(Active, Never)); }
  /// Takes it that no thread is in \p Failing.
  void assumeNone(Cond Failing);
  void addGap(Gap Unseen);

  /// Loads an integer or a pointer. \p IsConst says that it is not written
  /// here.
  Value loadInteger(const Place &From, bool IsConst);

  /// Notes that the active threads execute \p Op.
  void record(const Operation &Op, const CallPath *Site, const EventKind &What);
  bool hasTooManySites() const;
  /// Records progress, unless the last event said the same.
  void mark(Progress::Form Kind);
  /// Notes that \p Used leaves the thread: it is stored, or given to code that
  /// is not followed.
  void noteUse(const Value &Used, const clang::Stmt *At);
  /// Whether the events from \p First on only test the phases of mbarriers, and
  /// one test is not known to block yet.
  bool mayBeSpin(size_t First) const;
  /// For a loop whose events start at \p First, and those of its last round at
  /// \p LastRound: a test blocks if all \p Leavers have seen it succeed.
  void noteSpin(size_t First, size_t LastRound, Cond Leavers);

  /// Leaves active the threads on one side of a condition, and returns the
  /// rest. \p Holds is the condition's 0 or 1.
  Cond enterGuard(const clang::Expr *Condition, const Value &Holds, bool Side);
  void pushGuard(Guard New);

private:
  llvm::DenseSet<const CallPath *> Sites;
};

} // namespace cuda_warp

#endif
