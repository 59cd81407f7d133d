// The table of operations: how each is spelled, what its operands are, who must
// execute it, and what it does to barriers and memory.

#ifndef CUDA_WARP_ANALYSIS_ISA_OPERATIONS_H
#define CUDA_WARP_ANALYSIS_ISA_OPERATIONS_H

#include "analysis/isa/Contract.h"
#include "analysis/isa/Mnemonic.h"
#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <bitset>
#include <optional>

namespace cuda_warp {

/// What an operation does, which decides the kind of event that it leaves.
enum class Action : uint8_t {
  /// Nothing that is followed. The row only keeps a wider one from applying.
  None,
  /// Warps or warpgroups compute, load or store together.
  Collect,
  /// Starts asynchronous work, once for each caller.
  Issue,
  /// Acts on the object at its Address, once for each caller.
  TouchObject,
  InitMbarrier,
  Arrive,
  /// Also lowers the count of the later phases.
  ArriveAndDrop,
  /// Arrives once for each caller, when that thread's earlier work is done.
  Commit,
  /// The same, but without `.noinc` it first raises the count by as much.
  ArriveAfterCopies,
  /// Tells whether a phase is complete. Only a loop around it waits.
  TestPhase,
  Shuffle,
  Vote,
  Match,
  Reduce,
  Elect,
  SyncWarp,
  SyncAtBarrier,
  ReduceAtBarrier,
  ArriveAtBarrier,
  ArriveInCluster,
  WaitInCluster,
};

/// What a source operand means.
enum class Operand : uint8_t {
  /// Nothing that is followed.
  Other,
  Address,
  Count,
  /// A parity, or a token from an arrival.
  Phase,
  /// The blocks of the cluster that it goes to.
  Blocks,
  BarrierNumber,
  /// All lanes of a warp must give the same.
  SameInWarp,
  Input,
  SourceLane,
  /// A shuffle's clamp and segment.
  LaneBounds,
  MemberMask,
};

enum Trait : uint8_t {
  /// Every execution in a block must come from the same warp.
  KeepsItsWarp = 1,
  /// Lanes of one warp that give the same operands start the work only once.
  OncePerWarp = 2,
  /// The warps of a group may run it at different places, with one Count.
  MeetsApart = 4,
};

struct Operation {
  /// As messages and the manual give it.
  llvm::StringRef Name;
  /// For Mnemonic::match(). Empty if it is no PTX instruction.
  llvm::StringRef Spelling;
  Contract Rule = Contract::None;
  Action Does = Action::None;
  /// The source operands in order. Those at the end may be left out.
  std::array<Operand, 4> Operands{};
  /// The section of PTX ISA 9.1 that states the contract.
  llvm::StringRef Section;
  uint8_t Traits = 0;
  /// Its place in an OperationSet.
  unsigned Index = 0;

  std::optional<unsigned> positionOf(Operand Meaning) const;
};

/// Operations that are no row of the ISA.
enum class Synthetic : uint8_t {
  SyncThreads,
  /// `bar.sync` and `bar.red` without a count.
  BlockSync,
  BlockReduce,
  TileSync,
  BlockPrimitive,
  StatedShape,
  SharedStore,
  /// Stands for the events that have no contract of their own.
  Note,
};

using OperationSet = std::bitset<256>;

llvm::ArrayRef<Operation> allInstructions();
/// The row that matches the most words of \p Name, if any does and it is
/// followed.
const Operation *findInstruction(const Mnemonic &Name);
const Operation &operationOf(Synthetic Which);
/// For a function that an option declares to have the contract \p Rule.
Operation wrapperOperation(llvm::StringRef Name, Contract Rule);
/// The operations whose contract passes \p Test.
OperationSet operationsWhere(bool (*Test)(Contract));

} // namespace cuda_warp

#endif
