// The table of instructions, and of who must execute each.

#ifndef CUDA_WARP_ANALYSIS_CONTRACTS_OPERATIONS_H
#define CUDA_WARP_ANALYSIS_CONTRACTS_OPERATIONS_H

#include "analysis/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_warp {

/// What an operation does beyond its contract, and its event's operands.
enum class Role : uint8_t {
  /// All its source operands.
  Plain,
  Allocate,
  /// The count, which decides whether two of them can stand for one.
  SetRegisters,
  /// A tensor copy to global memory, which ptxas issues once for all the lanes
  /// of a warp that ask for the same one. CUTLASS's epilogues rely on that.
  StoreTensor,
  /// The mbarrier and a count.
  InitBarrier,
  Arrive,
  /// The mbarrier first. A commit arrives once, later, for each caller.
  Commit,
  ArriveUncounted,
  WaitOnBarrier,
  /// The member mask first; a shuffle adds the lane that each thread reads.
  Shuffle,
  Vote,
  Match,
  Reduce,
  Elect,
  SyncWarp,
  /// The barrier's number, its count, and whether it is `.aligned`.
  SyncBarrier,
  ArriveAtBarrier,
  /// The declared x, y and z, and whether fewer threads may take part.
  BlockPrimitive,
  /// The address and the value.
  StoreShared,
  /// The value.
  UseUndefined,
  /// Marks: these threads execute a statement, read what others may write, or
  /// loop until what they read changes.
  Work,
  Poll,
  Spin,
};

struct Operation {
  /// For a PTX instruction, the start of its mnemonic.
  llvm::StringRef Name;
  Contract Rule;
  Role Does = Role::Plain;
  /// The section of PTX ISA 9.1 that states the contract.
  llvm::StringRef Section;

  /// Whether it is wrong for no thread to run it.
  bool namesParticipants() const { return Rule <= Contract::WholeWarpgroups; }
};

/// A set of rows of the table. All of the user's wrappers share one bit.
using OperationSet = uint64_t;
OperationSet bitOf(const Operation &Op);
OperationSet operationsThatNameParticipants();

llvm::ArrayRef<Operation> allInstructions();
/// The row for a mnemonic such as "mbarrier.init.shared.b64", if there is one.
const Operation *findInstruction(llvm::StringRef Mnemonic);
/// The row for \p Barrier when it has no thread count.
const Operation &withoutCount(const Operation &Barrier);

extern const Operation SyncThreads, BlockPrimitive, SharedStore, UndefinedUse,
    WorkMark, PollMark, SpinMark;

} // namespace cuda_warp

#endif
