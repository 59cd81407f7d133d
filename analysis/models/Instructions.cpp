#include "analysis/models/Instructions.h"
#include "analysis/isa/MemoryOperations.h"
#include "analysis/isa/Orderings.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace cuda_warp {

Value Instruction::operand(Operand Meaning) const {
  std::optional<unsigned> Position = Op->positionOf(Meaning);
  return Position && *Position < Sources.size() ? Sources[*Position] : Value();
}

Value Instruction::operandAt(unsigned Position) const {
  if (Starts.empty())
    return Position < Sources.size() ? Sources[Position] : Value();
  return Position < Starts.size() ? Sources[Starts[Position]] : Value();
}

std::optional<IntType> Instruction::type(unsigned FromEnd) const {
  SmallVector<StringRef, 2> Types = Name.types();
  if (FromEnd >= Types.size())
    return std::nullopt;
  StringRef Type = Types[Types.size() - 1 - FromEnd];
  if (Type == "pred")
    return IntType{1, false};
  unsigned Width = 0;
  if (!StringRef("bus").contains(Type[0]) ||
      Type.drop_front().getAsInteger(10, Width) || !Width || Width > 64)
    return std::nullopt;
  return IntType{uint8_t(Width), Type[0] == 's'};
}

static Value perThread(Machine &M) {
  return M.T.opaque(M.T.eachThread(), Imprecision::Memory);
}

static Results executeBarrier(Machine &M, Instruction I) {
  bool Reduces = I.Op->Does == Action::ReduceAtBarrier;
  // A reduction's last operand is its predicate.
  I.Sources = I.Sources.drop_back(Reduces && !I.Sources.empty());
  if (I.Sources.empty())
    return {};
  auto AsWord = [&](Operand Meaning) {
    Value Given = I.operand(Meaning).asTested();
    return Given.T ? M.V.convert(Given, Word, Word) : Given;
  };
  BarrierUse Use{AsWord(Operand::BarrierNumber), AsWord(Operand::Count),
                 I.Name.opcode() == "bar" || I.has("aligned")};
  const Operation *Op = I.Op;
  if (!Use.Count.T && Op->Rule != Contract::BlockBarrier)
    Op = &operationOf(Reduces ? Synthetic::BlockReduce : Synthetic::BlockSync);
  M.record(*Op, M.siteAt(I.At, I.Index), Use);
  return {M.V.functionOf(I.Sources, Imprecision::RunTimeValue)};
}

Results executeOperation(Machine &M, const Instruction &I) {
  const Operation &Op = *I.Op;
  auto Record = [&](const EventKind &What) {
    M.record(Op, M.siteAt(I.At, I.Index), What);
  };
  auto Given = [&](Operand Meaning) { return I.operand(Meaning).asTested(); };
  Value Address = Given(Operand::Address), Count = Given(Operand::Count),
        One = M.V.constant(1);
  // Judges rely on an event's operands, so a malformed instruction has none.
  if (Op.positionOf(Operand::Address) && !Address.T && !Op.Spelling.empty())
    return {};

  switch (Op.Does) {
  case Action::None:
    break;
  case Action::Collect:
    Record(Collective{Op.Rule == Contract::WholeWarpgroups ? WarpgroupSize
                                                           : WarpSize,
                      Given(Operand::SameInWarp), Count});
    break;
  case Action::Issue:
    Record(Issue{M.T.keep<Value>(
        map_to_vector(I.Sources, std::mem_fn(&Value::asTested)))});
    break;
  case Action::TouchObject:
    Record(ObjectTouch{Address});
    break;
  case Action::InitMbarrier:
    if (Count.T)
      Record(MbarrierInit{Address, Count});
    break;
  case Action::Arrive:
  case Action::ArriveAndDrop:
  case Action::Commit:
    Record(MbarrierArrival{Address, Count.T ? Count : One,
                           Given(Operand::Blocks),
                           Op.Does == Action::ArriveAndDrop});
    break;
  case Action::ArriveAfterCopies:
    if (I.has("noinc"))
      Record(MbarrierArrival{Address, One});
    break;
  case Action::TestPhase: {
    Cond Succeeds = M.T.ask(M.T.eachThread(), Imprecision::Memory);
    Record(PhaseTest{Address, I.has("parity") ? Given(Operand::Phase) : Value(),
                     Succeeds});
    return {M.T.boolean(Succeeds)};
  }
  case Action::Shuffle:
  case Action::Vote:
  case Action::Match:
  case Action::Reduce:
  case Action::Elect:
  case Action::SyncWarp:
    return I.operand(Operand::MemberMask).T ? executeInWarp(M, I) : Results();
  case Action::SyncAtBarrier:
  case Action::ReduceAtBarrier:
  case Action::ArriveAtBarrier:
    return executeBarrier(M, I);
  case Action::ArriveInCluster:
  case Action::WaitInCluster:
    Record(ClusterBarrierUse{I.has("aligned")});
    break;
  }
  return {};
}

Footprint footprintOf(const Mnemonic &Name, const Operation *Op) {
  Footprint Does;
  StringRef Opcode = Name.opcode();
  if (Op)
    Does.Operations.set(Op->Index);
  if (Opcode == "exit" || Opcode == "ret")
    Does.Effects |= Exits;
  if (Opcode == "trap")
    Does.Effects |= Asserts;
  if (Name.mayWriteLocals())
    Does.Effects |= Writes;
  if (is_contained<StringRef>({"st", "atom", "red"}, Opcode))
    Does.Effects |= StoresInPtx;
  if (Name.match("wgmma.fence"))
    Does.Effects |= CompletesAccesses;
  if (std::optional<MemoryOperation> Memory = findMemoryOperation(Name)) {
    if (Memory == MemoryOperation::AwaitEarlierKernel)
      Does.Effects |= AwaitsEarlierKernel;
    else if (onlyOrders(*Memory) || Memory == MemoryOperation::Relinquish)
      Does.Effects |= CompletesAccesses;
    else if (Name.has("shared") || Memory == MemoryOperation::EditTensorMap)
      Does.Effects |= AccessesInPtx;
  }
  // Lanes that meet are followed where they are met, but no call is for them.
  if (const Ordering *Row = findOrdering(Name);
      Row && Row->Does != Ordering::SyncWarp)
    Does.Effects |= Orders;
  if (!Name.isFunctionOfOperands())
    Does.Effects |= Varies;
  return Does;
}

static Results evaluate(Machine &M, const Instruction &I) {
  ++M.T.Steps;
  StringRef Opcode = I.Name.opcode();
  if (M.Setting.Concrete)
    if (Results Numbers = M.Setting.Concrete->execute(I); !Numbers.empty())
      return Numbers;
  if (Opcode == "activemask")
    return {activeMask(M)};
  if (Opcode == "exit")
    M.exit();
  else if (Opcode == "trap")
    M.assumeNone(M.Active);
  M.Log.CallsUnseenCode |= Opcode == "call" || Opcode.empty();

  Results Known = I.Op ? executeOperation(M, I) : executeScalar(M, I);
  if (!Known.empty())
    return Known;
  bool Loads = Opcode == "ld" || Opcode == "ldu";
  if (I.Name.isFunctionOfOperands()) {
    Value Result = M.V.functionOf(I.Sources, Loads ? Imprecision::Memory
                                                   : Imprecision::RunTimeValue);
    // One address in each thread's own stack is a place for each. The result of
    // other instructions may lead back to the local.
    bool ReadsStack = any_of(I.Sources, [&](const Value &Source) {
      return pointsToLocal(Source.T) ||
             (Loads && !baseOf(Source.T) &&
              I.Name.oneOf({"global", "shared", "const"}).empty() &&
              mayHideLocal(M.T.whyUnknown(Source.T)));
    });
    if (ReadsStack)
      Result =
          M.V.functionOf(Result, Imprecision::EscapedLocal, M.T.eachThread());
    if (!Loads)
      for (const Value &Source : I.Sources)
        escape(Source.T);
    return {Result};
  }

  bool Stores = is_contained<StringRef>({"st", "atom", "red"}, Opcode);
  if (Loads || Opcode == "atom")
    M.mark(Progress::Poll);
  for (const Value &Source : I.Sources) {
    if (Stores && !(Opcode == "st" && I.has("shared")))
      M.noteUse(Source, I.At);
    if (Stores || I.Name.mayWriteLocals())
      escape(Source.T);
  }
  return {perThread(M)};
}

Results execute(Machine &M, const Instruction &I) {
  Results Out = evaluate(M, I);
  // A matrix instruction can give several lanes one value, as when a multiply
  // by ones sums each row. Their stores to one place are then no race.
  if (M.Setting.Concrete && I.Op && I.Op->Does == Action::Collect)
    for (Value &Part : Out)
      Part.From |= Exchanged;
  return Out;
}

} // namespace cuda_warp
