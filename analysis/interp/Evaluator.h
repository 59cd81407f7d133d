// Evaluates a kernel for all the threads of a block in lockstep.
//
// The evaluator walks the AST once, top-down. Machine::Active is the set of
// threads that execute the current node. A branch splits that set, walks both
// arms and joins them; a jump parks its threads in the frame until the walk
// gets to their target. Values hold all threads at once, so a shuffle or an
// election is an ordinary operation.
//
// What only a run can tell stays symbolic. Testing such a value asks a question
// (see Conditions.h), and the active set then depends on the answer. Each
// instruction is logged with its active set, and the judges try all answers.
// Wherever precision is lost, the set of possible answers only grows. That
// keeps both verdicts safe: "every answer breaks the contract" and "none does".
//
// A loop is unrolled while its test is known and it stays cheap. After that,
// the cells that an iteration changes become unknowns which keep their
// uniformity, and the body is walked until nothing more changes. A call that
// cannot reach an operation gets a small allowance of steps; if that runs out,
// what it could have written is forgotten.
//
// Host code goes through the same evaluator, with one thread.

#ifndef CUDA_WARP_ANALYSIS_INTERP_EVALUATOR_H
#define CUDA_WARP_ANALYSIS_INTERP_EVALUATOR_H

#include "analysis/interp/Layout.h"
#include "analysis/interp/Machine.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuda_warp {

/// Bits of a kernel's parameter whose value the launch shows.
struct KnownArgument {
  unsigned Parameter;
  uint64_t Begin, End;
  int64_t Number;
  auto operator<=>(const KnownArgument &) const = default;
};

/// Bits of a kernel's parameter that hold a multiple of a power of two.
struct AlignedArgument {
  unsigned Parameter;
  uint64_t Begin, End;
  unsigned LowZeroBits;
};

class Widening;

class Evaluator final : CallEvaluator {
public:
  explicit Evaluator(Machine &M)
      : M(M), Context(M.U.Context), Types(M.U.Context), Host(M.Host),
        Concrete(M.Setting.Concrete), Watcher(M.Setting.Watcher) {}

  /// Parameters that \p Known leaves out are unknown, and alike in all threads.
  void run(const clang::FunctionDecl *Root,
           llvm::ArrayRef<KnownArgument> Known = {},
           llvm::ArrayRef<AlignedArgument> Aligned = {});

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;

  struct Cleanup {
    Value Address;
    QualType Type;
    Cond Owners;
    const Guard *Guards;
    const Stmt *At;
  };

  struct Activation : Frame {
    /// The address of each variable and bound subexpression.
    llvm::SmallDenseMap<const void *, Value, 8> Locals{0};
    Value This;
    llvm::ArrayRef<Value> Arguments;
    /// Where a result of class type goes.
    Value ResultAddress;
    /// A scalar result: at hand if all threads returned together, and otherwise
    /// merged in an object.
    Value Result;
    Object *MergedResult = nullptr;
    const FunctionInfo *Info = nullptr;
    /// Gives the merged result its owners and age.
    Cond Entry = Always;
    const Guard *EntryGuards = nullptr;
    unsigned EntrySerial = 0, EntryLoop = 0;
    unsigned Depth = 0;
    /// Labels and cases that threads are waiting for.
    unsigned OpenLabels = 0;
    /// Whether This is the aggregate whose default member initialisers run.
    bool InitializesAggregate = false;
  };

  struct LoopParts {
    const Stmt *Loop;
    const Expr *Test, *Increment;
    const clang::VarDecl *TestVariable;
    const Stmt *Element, *Body;
    bool TestsFirst = true;
  };

  struct Iteration {
    /// Whether the loop's test was a known, changing value.
    bool IsCounted = false;
    /// The threads that got into the body.
    Cond Entered = Never;
  };

  /// Who had gone elsewhere before a loop began.
  struct LoopEntry {
    Cond Exited;
    decltype(Frame::Jumped) Jumped;
  };

  /// Charges a step, and keeps the nesting within the stack.
  class Step {
  public:
    Step(Evaluator &E, const Stmt *At) : E(E) {
      if (++E.Nesting > MaxNesting || ++E.M.T.Steps > E.StepLimit ||
          E.M.Conds.isExhausted() || E.M.hasTooManySites() || E.M.IsStopped)
        E.runOut(At);
    }
    ~Step() { --E.Nesting; }
    /// Whether there is nothing to do.
    bool isIdle() const { return E.Halted || E.M.Active == Never; }

  private:
    static constexpr unsigned MaxNesting = 1500;
    friend Evaluator;
    Evaluator &E;
  };

  // Evaluator.cpp
  void runOut(const Stmt *At);
  void giveUp(GapKind Kind, const Stmt *At);
  Value unknown(Imprecision Why = Imprecision::OpaqueCode) {
    return M.T.opaque(M.T.eachThread(), Why);
  }
  Activation &frame() { return *static_cast<Activation *>(M.Top); }
  Value allocate(QualType Type, const clang::ValueDecl *Decl = nullptr);
  /// For an object that outlives its scope.
  Value allocateForGood(QualType Type, const clang::ValueDecl *Decl = nullptr);
  /// Ends the locals that were allocated after the first \p Keep.
  void release(size_t Keep);
  void addCleanup(std::vector<Cleanup> &To, const Value &Address, QualType Type,
                  const Stmt *At);
  void runCleanups(std::vector<Cleanup> &From, size_t Keep);
  void destroy(const Value &Address, QualType Type, const Stmt *At);
  void destroyParts(const clang::CXXRecordDecl *Class);

  // Statements.cpp
  void execute(const Stmt *S);
  void executeNode(const Stmt *S);
  void executeForgettingChecks(const Stmt *S);
  void executeBlock(const clang::CompoundStmt *Block);
  void executeReturn(const clang::ReturnStmt *Return);
  void executeAsm(const clang::GCCAsmStmt *Asm);
  void declare(const clang::VarDecl *Variable, const Stmt *At);

  // Branches.cpp
  void jump(const void *Target);
  Cond land(const void *Target);
  /// Walks each arm with its threads, and joins them.
  void branch(const Expr *Condition, const Value &Holds,
              llvm::function_ref<void()> Then, llvm::function_ref<void()> Else,
              bool ElseFirst = false);
  void executeIf(const clang::IfStmt *If);
  void executeSwitch(const clang::SwitchStmt *Switch);
  void executeLabel(const Stmt *Label, const Stmt *Next);

  // Loops.cpp
  void executeLoop(const LoopParts &Loop);
  void executeEveryRound(const LoopParts &Loop);
  Iteration iterate(const LoopParts &Loop);
  /// The active threads that the next test would keep in the loop, if trying it
  /// changes nothing.
  std::optional<Cond> passingNextTest(const LoopParts &Loop);
  void iterateAtOnce(const LoopParts &Loop, Memory::Changes Changed,
                     size_t FirstEvent);
  void leaveLoop(Cond Looping, Widening &Forgetting, Partition Leaving,
                 Imprecision Why, const LoopEntry &Entry);

  // Expressions.cpp
  /// A scalar's value, or the address of a glvalue or of a class temporary.
  Value evaluate(const Expr *E);
  Value evaluateNode(const Expr *E);
  Value test(const Expr *Condition);
  bool differsOnHost(const Expr *E);
  Value evaluateCast(const clang::CastExpr *Cast);
  Value evaluateConditional(const clang::AbstractConditionalOperator *E,
                            const Value *Target);
  Value evaluateStatements(const clang::StmtExpr *E, const Value *Target);
  Value evaluateUnfamiliar(const Expr *E);

  // Operators.cpp
  Value evaluateUnary(const clang::UnaryOperator *E);
  Value evaluateBinary(const clang::BinaryOperator *E);
  Value evaluateLogical(const clang::BinaryOperator *E);
  Value evaluateAssignment(const clang::BinaryOperator *E);
  Value arithmetic(clang::BinaryOperatorKind Op, const Value &Left,
                   QualType LeftType, const Value &Right, QualType RightType,
                   QualType Result);
  Value convert(const Value &V, QualType From, QualType To);

  // Floats.cpp: these fail unless the operands are constants, and are wanted.
  std::optional<llvm::APFloat> floatIn(const Value &Bits, QualType Type);
  std::optional<Value> bitsOf(const llvm::APFloat &Number);
  std::optional<Value> convertFloat(const Value &V, QualType From, QualType To);
  std::optional<Value> combineFloats(clang::BinaryOperatorKind Op,
                                     const Value &Left, const Value &Right,
                                     QualType Type);

  // Variables.cpp
  Value addressOf(const clang::ValueDecl *Name);
  Value addressOfGlobal(const clang::ValueDecl *Name);
  Value addressOfMember(const clang::MemberExpr *Member);
  Value capture(const clang::ValueDecl *Variable);
  Place placeOf(const Expr *E, const Value &Address);
  Value load(const Place &From, QualType Type);
  void store(const Place &To, const Value &Content, const Expr *At);
  void copyObject(const Place &To, const Value &Source,
                  const Expr *At) override;
  void storeConstant(const Value &Address, QualType Type,
                     const clang::APValue &Constant);
  std::optional<Value> constantValue(const clang::APValue &Constant,
                                     QualType Type);

  // Initializers.cpp
  void initialize(const Value &Address, const Expr *Init);
  void initializeField(const Value &Record, const clang::FieldDecl *Field,
                       const Expr *Init);
  void initializeAggregate(const Value &Address, QualType Type,
                           llvm::ArrayRef<Expr *> Inits, const Expr *Filler,
                           const clang::FieldDecl *UnionMember);
  void construct(const Value &Address, const clang::CXXConstructExpr *E);
  void runInitializers(const clang::CXXConstructorDecl *Constructor);
  void fill(const Value &Address, QualType Type, const Value &Content);
  Value materialize(const Expr *E, std::vector<Cleanup> &Owner);

  // Calls.cpp
  Value evaluateCall(const clang::CallExpr *E, const Value *Target);
  Value callMethodOrFunction(const clang::CallExpr *E,
                             const clang::FunctionDecl *Callee,
                             const Value &This, llvm::ArrayRef<Value> Arguments,
                             const Value &ResultAddress);

  Value invoke(const Call &C);
  Value follow(const Call &C) override;
  Value enter(const Call &C);
  Value evaluateLaunch(const clang::CUDAKernelCallExpr *E);

  // StandardLibrary.cpp
  std::optional<Value> callStandardLibrary(const Call &C);

  // SkippedCalls.cpp
  Value callOptional(const Call &C);
  /// The one integer that \p C takes, if that is a constant and all it takes.
  std::optional<int64_t> soleConstantOf(const Call &C);
  Value enterWithinAllowance(const Call &C);

  // WatchedCalls.cpp
  /// Whether a run that watches accesses has to walk \p C to its end.
  bool mayAccessShared(const Call &C);
  Value callWatched(const Call &C);
  /// Gives the marked reads among \p Inputs, for the results to carry on.
  Value handOver(const Call &C, Imprecision Why, llvm::ArrayRef<Value> Inputs,
                 llvm::ArrayRef<Place> Written);

  // Summaries.cpp
  Value summarize(const Call &C, Imprecision Why) override {
    return summarize(C, Why, {});
  }
  /// \p Lost holds what an unfinished walk of the call has overwritten.
  Value summarize(const Call &C, Imprecision Why, llvm::ArrayRef<Value> Lost);
  /// What a call can read, and the locals that it can write.
  struct Reach {
    llvm::SmallVector<Value> Inputs;
    llvm::SmallVector<std::pair<Place, QualType>> Writable;
    /// What it can write in shared and global memory.
    llvm::SmallVector<Place> Outside;
  };
  Reach reachOf(const Call &C, Imprecision Why);

  Machine &M;
  clang::ASTContext &Context;
  Layout Types;
  HostObserver *Host;
  ConcreteRun *Concrete;
  AccessWatcher *Watcher;

  uint64_t StepLimit = 0;
  unsigned Nesting = 0;
  /// While set, everything unwinds: the run or the optional call is over.
  bool Halted = false;
  bool IsInOptionalCall = false;
  /// Whether the optional calls here are parts of one whose result is needed.
  bool IsInNeededCall = false;
  /// Whether launches run in the host pass, and not in a kernel.
  bool IsInHostPass = false;
  /// With the usual allowance, or with that of a needed call.
  llvm::DenseSet<std::pair<const FunctionInfo *, unsigned>> TooLong;
  /// By callee, argument and active threads: a result may hold only for those.
  llvm::DenseMap<std::tuple<const FunctionInfo *, int64_t, Cond>, Value>
      KnownResults;
  const Stmt *BreakTarget = nullptr;
  const void *ContinueTarget = nullptr;
  std::vector<Cleanup> Scopes, Temporaries;
  /// A concrete run is long, so it uses its locals again.
  std::vector<Value> LiveLocals, DeadLocals;
  llvm::DenseMap<const clang::ValueDecl *, Value> Globals;
};

} // namespace cuda_warp

#endif
