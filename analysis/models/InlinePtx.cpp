#include "analysis/models/InlinePtx.h"
#include "analysis/models/Instructions.h"
#include "analysis/models/PtxOperands.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace clang;

namespace cuda_warp {

namespace {

class PtxRun {
public:
  PtxRun(Machine &M, const GCCAsmStmt *Asm, const AsmCode &Code,
         MutableArrayRef<Value> AsmOperands)
      : M(M), Asm(Asm), Code(Code), AsmOperands(AsmOperands),
        Operands(M, AsmOperands) {}

  void run() {
    Cond Entry = M.Active;
    for (auto [Index, Statement] : llvm::enumerate(Code.Statements)) {
      switch (Statement.Kind) {
      case PtxStatement::OpenScope:
        Operands.openScope();
        break;
      case PtxStatement::CloseScope:
        Operands.closeScope();
        break;
      case PtxStatement::Declaration:
        Operands.declare(Statement.Declared);
        break;
      case PtxStatement::Label:
        passLabel(Index);
        break;
      case PtxStatement::Instruction:
        if (M.Active != Never)
          step(Statement, Index);
        break;
      }
      endLoopsAt(Index);
    }
    M.Active = M.Conds.without(Entry, M.Exited);
    for (Value &Output : AsmOperands.take_front(Code.Outputs))
      if (!Output.T)
        Output = Operands.unknown();
  }

private:
  struct Loop {
    size_t Label, FirstEvent;
    Cond Entered, Repeating = Never;
  };

  /// The C++ expression that best stands for a predicate, if there is one.
  const Expr *conditionBehind(const Value &Predicate) {
    if (Predicate.Test)
      return Predicate.Test.as<Expr>();
    for (unsigned Input = Asm->getNumInputs(); Input--;)
      if (AsmOperands[Code.Outputs + Input].From & Predicate.From &
          (FromX | FromYZ))
        return Asm->getInputExpr(Input);
    return Asm->getAsmStringExpr();
  }

  void step(const PtxStatement &Statement, unsigned Index) {
    const Guard *Outside = M.Guards;
    Cond Others = Never;
    Value Holds = M.V.constant(1);
    if (Statement.Predicate) {
      Holds = M.V.truthOf(Operands.read(*Statement.Predicate));
      Operands.Predicates = M.V.dependOn(Operands.Predicates, Holds);
      Others = M.enterGuard(conditionBehind(Holds), Holds, true);
    }
    StringRef Opcode = StringRef(Statement.Text).split('.').first;
    if (Statement.isBranch() || Opcode == "brx")
      branch(Statement, Index);
    else if (M.Active != Never && Opcode == "ret")
      leave();
    else if (M.Active != Never)
      execute(Statement, Index);
    Cond Survivors = M.Active;
    M.Guards = Outside;
    if (Others != Never && Survivors == Never && Holds.From & FromThread) {
      M.Active = Others;
      M.enterGuard(conditionBehind(Holds), Holds, false);
    }
    M.Active = M.Conds.either(Survivors, Others);
  }

  /// `ret` leaves the PTX function, so in code that may or may not be inlined
  /// nothing says where it goes.
  void leave() {
    for (const Frame *Call = M.Top; Call->Caller; Call = Call->Caller)
      if (!Call->Function->hasAttr<AlwaysInlineAttr>())
        M.addGap({GapKind::ReturnInAsm, Asm->getAsmLoc()});
    M.exit();
  }

  Results issue(const Instruction &I) {
    if (Loops.empty() || !I.Op || I.Op->Does == Action::TestPhase)
      return cuda_warp::execute(M, I);
    // One walk stands for all rounds, and any threads may go round again.
    llvm::SaveAndRestore Round(M.Loop, ++M.Loops);
    llvm::SaveAndRestore Some(
        M.Active,
        M.Conds.both(M.Active, M.T.ask(M.T.eachThread(), Imprecision::Loop)));
    return cuda_warp::execute(M, I);
  }

  void execute(const PtxStatement &Statement, unsigned Index) {
    bool Writes = Code.hasDestination(Statement);
    SmallVector<Value> Sources;
    SmallVector<unsigned> Starts;
    for (const PtxOperand &Operand :
         ArrayRef(Statement.Operands).drop_front(Writes)) {
      Starts.push_back(Sources.size());
      for (const PtxExpression &Part : Operand.Parts)
        Sources.push_back(Operands.read(Part));
    }
    std::string Text = Operands.expand(Statement.Text);
    Mnemonic Name(Text);
    Results Out = issue(
        {Name,
         Text == Statement.Text ? Code.Rows[Index] : findInstruction(Name),
         Sources, Asm, Index, Starts,
         Writes ? unsigned(Statement.Operands[0].Parts.size()) : 0,
         !Loops.empty()});
    if (!Writes)
      return;
    ArrayRef<PtxExpression> Targets = Statement.Operands[0].Parts;
    for (auto [Position, Target] : llvm::enumerate(Targets)) {
      // The parts of a vector result are different values.
      bool IsPart = Targets.size() > Out.size();
      if (IsPart)
        escape(Out[0].T);
      Operands.write(Target,
                     IsPart ? M.V.functionOf(Out[0], Imprecision::RunTimeValue)
                            : Out[Position]);
    }
  }

  /// Threads that branch back leave the loop in the end, by its way out.
  void branch(const PtxStatement &Statement, unsigned Index) {
    std::optional<size_t> Target = Statement.Target;
    if (!Target)
      return M.addGap({GapKind::BranchOutOfAsm, Asm->getAsmLoc()});
    if (*Target < Index) {
      // One walk stands for all rounds, which a concrete run cannot accept.
      if (M.Setting.Concrete && M.Active != Never && Code.Does.Effects & Orders)
        M.addGap({GapKind::LoopBudget, Asm->getAsmLoc()});
      for (Loop &Around : Loops)
        if (Around.Label == *Target)
          Around.Repeating = M.Conds.either(Around.Repeating, M.Active);
      auto Exit = Waiting.upper_bound(Index);
      if (Statement.Predicate || Exit == Waiting.end())
        return;
      Target = Exit->first;
    }
    Cond &Threads = Waiting[*Target];
    Threads = M.Conds.either(Threads, std::exchange(M.Active, Never));
  }

  void passLabel(size_t Index) {
    M.Active = M.Conds.either(M.Active, Waiting[Index]);
    if (!Code.LoopEnds[Index])
      return;
    Loops.push_back({Index, M.Log.Events.size(), M.Active});
    // Whatever the loop writes has any value on a later round.
    for (const PtxStatement &Inside :
         ArrayRef(Code.Statements).slice(Index, *Code.LoopEnds[Index] - Index))
      if (Code.hasDestination(Inside))
        for (const PtxExpression &Target : Inside.Operands[0].Parts)
          Operands.write(Target, Operands.unknown());
  }

  void endLoopsAt(size_t Index) {
    llvm::erase_if(Loops, [&](const Loop &Around) {
      if (Code.LoopEnds[Around.Label] == Index &&
          M.mayBeSpin(Around.FirstEvent))
        M.noteSpin(Around.FirstEvent, Around.FirstEvent,
                   M.Conds.without(Around.Entered, Around.Repeating));
      return Code.LoopEnds[Around.Label] == Index;
    });
  }

  Machine &M;
  const GCCAsmStmt *Asm;
  const AsmCode &Code;
  MutableArrayRef<Value> AsmOperands;
  PtxOperands Operands;
  /// Threads that branched ahead, by the index of their label.
  std::map<size_t, Cond> Waiting;
  SmallVector<Loop, 1> Loops;
};

} // namespace

void runInlinePtx(Machine &M, const GCCAsmStmt *Asm, const AsmCode &Code,
                  MutableArrayRef<Value> Operands) {
  Cond Entry = M.Active;
  const Guard *Outside = M.Guards;
  PtxRun(M, Asm, Code, Operands).run();
  if (M.Active == Entry)
    M.Guards = Outside;
}

} // namespace cuda_warp
