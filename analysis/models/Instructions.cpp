#include "analysis/models/Instructions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {

bool Instruction::has(StringRef Qualifier) const {
  return is_contained(split(Mnemonic, '.'), Qualifier);
}

std::optional<IntType> Instruction::type(unsigned FromEnd) const {
  StringRef Rest = Mnemonic;
  for (; FromEnd; --FromEnd)
    Rest = Rest.rsplit('.').first;
  StringRef Name = Rest.rsplit('.').second;
  if (Name == "pred")
    return IntType{1, false};
  unsigned Width = 0;
  if (Name.empty() || !StringRef("bus").contains(Name[0]) ||
      Name.drop_front().getAsInteger(10, Width) || !Width || Width > 64)
    return std::nullopt;
  return IntType{uint8_t(Width), Name[0] == 's'};
}

static Results executeBarrier(Machine &M, const Instruction &I) {
  // A reduction's last operand is its predicate.
  size_t Given = I.Sources.size() - (I.has("red") && !I.Sources.empty());
  bool HasCount = Given > 1;
  bool IsAligned = I.Mnemonic.starts_with("bar.") || I.has("aligned");
  const Operation &Op = HasCount || I.Op->Rule == Contract::BlockBarrier
                            ? *I.Op
                            : withoutCount(*I.Op);
  M.record(Op, M.siteAt(I.At, I.Index),
           {Given ? I.Sources[0] : M.V.constant(0),
            HasCount ? I.Sources[1] : M.V.constant(0),
            M.V.constant(IsAligned)});
  return {M.V.functionOf(I.Sources.take_front(Given), Ignorance::RunTimeValue)};
}

static void recordArrival(Machine &M, const Instruction &I) {
  // With expect_tx, the second operand counts bytes.
  bool HasCount = I.Sources.size() > 1 && !I.has("expect_tx");
  M.record(*I.Op, M.siteAt(I.At, I.Index),
           {I.Sources[0], HasCount ? I.Sources[1] : M.V.constant(1)});
}

static Results executeOperation(Machine &M, const Instruction &I) {
  const Operation &Op = *I.Op;
  if (Op.Does == Role::SyncBarrier || Op.Does == Role::ArriveAtBarrier)
    return executeBarrier(M, I);
  // Judges rely on an event's operands, so a malformed instruction has none.
  size_t Needed =
      Op.Does == Role::Shuffle       ? 4
      : Op.Does <= Role::StoreTensor ? 0
      : is_contained({Role::Vote, Role::Match, Role::Reduce, Role::InitBarrier},
                     Op.Does)
          ? 2
          : 1;
  if (I.Sources.size() < Needed)
    return {};
  if (Op.Rule == Contract::MaskedLanes)
    return executeInWarp(M, I);
  if (Op.Does == Role::Arrive)
    recordArrival(M, I);
  else if (Op.Does == Role::Plain && (Op.Rule == Contract::WholeWarps ||
                                      Op.Rule == Contract::WholeWarpgroups))
    M.record(Op, M.siteAt(I.At, I.Index));
  else
    M.record(Op, M.siteAt(I.At, I.Index), I.Sources);
  return {};
}

Results execute(Machine &M, const Instruction &I) {
  ++M.T.Steps;
  if (I.Mnemonic == "exit") {
    M.Exited = M.Conds.either(M.Exited, std::exchange(M.Active, Never));
    return {M.V.constant(0)};
  }
  if (I.Mnemonic.starts_with("activemask"))
    return {activeMask(M)};

  Results Known = I.Op ? executeOperation(M, I) : executeScalar(M, I);
  if (!Known.empty())
    return Known;
  if (isFunctionOfOperands(I.Mnemonic))
    return {M.V.functionOf(I.Sources, I.Mnemonic.starts_with("ld")
                                          ? Ignorance::Memory
                                          : Ignorance::RunTimeValue)};
  StringRef Opcode = I.Mnemonic.split('.').first;
  if (Opcode == "ld" || Opcode == "atom")
    M.mark(PollMark);
  if (Opcode == "atom" || Opcode == "red" ||
      (Opcode == "st" && !I.Mnemonic.contains(".shared")))
    for (const Value &Source : I.Sources)
      M.noteUse(Source, I.At);
  return {Value(M.T.opaque(M.T.eachThread(), Ignorance::Memory))};
}

} // namespace cuda_warp
