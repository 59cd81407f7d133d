#include "analysis/models/InlinePtx.h"
#include "analysis/models/Instructions.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_warp {
namespace {

class PtxRun {
public:
  PtxRun(Machine &M, const GCCAsmStmt *Asm, MutableArrayRef<Value> Operands)
      : M(M), Asm(Asm), Statements(M.U.Graph.ptxOf(Asm)), Operands(Operands),
        Entry(M.Active) {}

  void run() {
    for (auto [Index, Statement] : llvm::enumerate(Statements)) {
      if (!Statement.Label.empty())
        passLabel(Index);
      else if (M.Active != Never)
        step(Statement, Index);
    }
    M.Active = M.Conds.without(Entry, M.Exited);
    for (Value &Output : Operands.take_front(Asm->getNumOutputs()))
      if (!Output.T)
        Output = perThread();
  }

private:
  Value perThread() {
    return M.T.opaque(M.T.eachThread(), Ignorance::OpaqueCode);
  }

  Value *operandOf(const PtxAtom &Atom) {
    return Atom.Kind == PtxAtom::AsmOperand &&
                   uint64_t(Atom.Index) < Operands.size()
               ? &Operands[Atom.Index]
               : nullptr;
  }

  Value read(const PtxAtom &Atom) {
    if (Atom.Kind == PtxAtom::Number)
      return M.V.constant(Atom.IsNegated ? -uint64_t(Atom.Index) : Atom.Index);
    Value Read;
    if (const Value *Operand = operandOf(Atom))
      Read = *Operand;
    else if (const Object *Register = M.Registers.lookup(Atom.Text))
      Read = Register->Contents[0].Content;
    else
      Read = M.readRegister(Atom.Text).value_or(Value());
    Read = Read.T ? M.V.within(Read, M.Active) : perThread();
    if (!Atom.IsNegated)
      return Read;
    return Atom.IsAddend
               ? M.V.apply(Arith::Sub, M.V.constant(0), Read, AddressType)
               : M.V.apply(Arith::Xor, M.V.truthOf(Read), M.V.constant(1),
                           Word);
  }

  void write(const PtxAtom &Atom, Value New) {
    Value *Operand = operandOf(Atom);
    if (!Operand && (Atom.Kind != PtxAtom::Name || Atom.Text == "_"))
      return;
    Object *&Register = M.Registers[Operand ? "" : Atom.Text];
    const Value *Old = Operand    ? Operand
                       : Register ? &Register->Contents[0].Content
                                  : nullptr;
    if (Cond Writers = M.Conds.simplify(M.Active, Entry);
        Writers != Always && Old && Old->T)
      New = M.V.dependOn(M.V.choose(Writers, New, *Old), Predicates);
    if (Operand) {
      *Operand = New;
      return;
    }
    if (!Register)
      Register = &M.Mem.create(Object::Local, 64);
    Register->Contents = {{0, 64, New}};
  }

  /// Whether the first operand is written.
  bool hasDestination(const PtxStatement &Statement, StringRef Mnemonic) {
    if (Statement.Operands.empty() || Statement.Operands[0].IsAddress ||
        Statement.Operands[0].Atoms.empty())
      return false;
    if (Mnemonic.starts_with("bar"))
      return Mnemonic.contains(".red");
    const PtxAtom &First = Statement.Operands[0].Atoms[0];
    if (First.Kind == PtxAtom::AsmOperand)
      return First.Index < Asm->getNumOutputs();
    return First.Kind == PtxAtom::Name &&
           !Mnemonic.starts_with("tcgen05.dealloc") &&
           !Mnemonic.starts_with("nanosleep");
  }

  /// Fills in operands such as the one in "cta_group::%2".
  std::string expand(StringRef Mnemonic) {
    std::string Text;
    while (Mnemonic.contains('%')) {
      auto [Before, After] = Mnemonic.split('%');
      Text += Before;
      unsigned Index = 0;
      if (!After.consumeInteger(10, Index) && Index < Operands.size() &&
          Operands[Index].T)
        if (std::optional<int64_t> Number = constantOf(Operands[Index].T))
          Text += std::to_string(*Number);
      Mnemonic = After;
    }
    return Text + Mnemonic.str();
  }

  /// The C++ expression that best stands for a predicate, if there is one.
  const Expr *conditionBehind(const Value &Predicate) {
    if (Predicate.Test)
      return Predicate.Test;
    for (unsigned Input = Asm->getNumInputs(); Input--;)
      if (Origins From = Operands[Asm->getNumOutputs() + Input].From;
          From & Predicate.From & (FromX | FromYZ))
        return Asm->getInputExpr(Input);
    return Asm->getAsmStringExpr();
  }

  void step(const PtxStatement &Statement, unsigned Index) {
    const Guard *Outside = M.Guards;
    Cond Others = Never;
    Value Holds = M.V.constant(1);
    if (!Statement.Predicate.Atoms.empty()) {
      Holds = M.V.truthOf(read(Statement.Predicate.Atoms[0]));
      Predicates = M.V.dependOn(Predicates, Holds);
      Others = M.enterGuard(conditionBehind(Holds), Holds, true);
    }
    bool IsBranch = StringRef(Statement.Mnemonic).split('.').first == "bra";
    if (IsBranch)
      branch(Statement, Index);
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

  void execute(const PtxStatement &Statement, unsigned Index) {
    std::string Mnemonic = expand(Statement.Mnemonic);
    bool Writes = hasDestination(Statement, Mnemonic);
    SmallVector<Value> Sources;
    for (const PtxOperand &Operand :
         ArrayRef(Statement.Operands).drop_front(Writes))
      for (const PtxAtom &Atom : Operand.Atoms) {
        Value Read = read(Atom);
        if (Atom.IsAddend && !Sources.empty())
          Sources.back() =
              M.V.apply(Arith::Add, Sources.back(), Read, AddressType);
        else
          Sources.push_back(Read);
      }
    Results Out = cuda_warp::execute(
        M, {Mnemonic, findInstruction(Mnemonic), Sources, Asm, Index});
    if (!Writes)
      return;
    ArrayRef<PtxAtom> Targets = Statement.Operands[0].Atoms;
    for (auto [Position, Target] : llvm::enumerate(Targets)) {
      // The parts of a vector result are different values.
      bool IsPart = Targets.size() > Out.size();
      write(Target, IsPart ? M.V.functionOf(Out[0], Ignorance::RunTimeValue)
                           : Out[Position]);
    }
  }

  std::optional<size_t> findLabel(const PtxStatement &Branch) {
    if (!Branch.Operands.empty() && !Branch.Operands[0].Atoms.empty())
      for (auto [Index, Statement] : llvm::enumerate(Statements))
        if (!Statement.Label.empty() &&
            Statement.Label == Branch.Operands[0].Atoms[0].Text)
          return Index;
    return std::nullopt;
  }

  /// A backward branch is a spin: its threads leave it in the end, by the way
  /// out that the loop has.
  void branch(const PtxStatement &Statement, unsigned Index) {
    std::optional<size_t> Target = findLabel(Statement);
    if (!Target) {
      M.Log.Gaps.push_back({GapKind::UnsupportedCode,
                            {},
                            "",
                            "a branch out of an asm statement",
                            Asm->getAsmLoc()});
      return;
    }
    if (*Target < Index) {
      if (!Statement.Predicate.Atoms.empty())
        return;
      auto Exit = Waiting.upper_bound(Index);
      if (Exit == Waiting.end())
        return;
      Target = Exit->first;
    }
    Cond &Threads = Waiting[*Target];
    Threads = M.Conds.either(Threads, std::exchange(M.Active, Never));
  }

  void passLabel(size_t Index) {
    M.Active = M.Conds.either(M.Active, Waiting[Index]);
    // Whatever a loop that starts here writes has any value on a later round.
    size_t End = Index;
    for (size_t Later = Index + 1; Later < Statements.size(); ++Later)
      if (StringRef(Statements[Later].Mnemonic).starts_with("bra") &&
          findLabel(Statements[Later]) == Index)
        End = Later;
    for (; End > Index; --End)
      if (const PtxStatement &Inside = Statements[End];
          !StringRef(Inside.Mnemonic).starts_with("bra") &&
          hasDestination(Inside, Inside.Mnemonic))
        for (const PtxAtom &Target : Inside.Operands[0].Atoms)
          write(Target, perThread());
  }

  Machine &M;
  const GCCAsmStmt *Asm;
  const std::vector<PtxStatement> &Statements;
  MutableArrayRef<Value> Operands;
  Cond Entry;
  /// The provenance of the predicates tested so far.
  Value Predicates;
  /// Threads that branched ahead, by the index of their label.
  std::map<size_t, Cond> Waiting;
};

} // namespace

void runInlinePtx(Machine &M, const GCCAsmStmt *Asm,
                  MutableArrayRef<Value> Operands) {
  Cond Entry = M.Active;
  const Guard *Outside = M.Guards;
  PtxRun(M, Asm, Operands).run();
  if (M.Active == Entry)
    M.Guards = Outside;
}

} // namespace cuda_warp
