// What each warp of a few blocks does, as lists of steps with numbers only.

#ifndef CUDA_WARP_ANALYSIS_ORDER_PROGRAM_H
#define CUDA_WARP_ANALYSIS_ORDER_PROGRAM_H

#include "analysis/domain/ThreadSet.h"
#include "analysis/order/Access.h"
#include "analysis/trace/CallPath.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <optional>
#include <vector>

namespace cuda_warp {

/// Something that threads wait at.
struct Barrier {
  enum Form : uint8_t {
    Mbarrier,
    /// One of a block's sixteen.
    Named,
    Cluster,
    Grid,
    /// The warps of two blocks that allocate or free tensor memory together.
    Pair,
    /// The warps that wait for a `wgmma` together.
    Warpgroup,
    /// These two are no barriers, but a request waits until they have room.
    RegisterPool,
    TensorMemory,
  } Kind = Mbarrier;
  /// The first block that it belongs to.
  unsigned Block = 0;
  /// An offset in shared memory, or a barrier's or a warpgroup's number.
  uint32_t Number = 0;

  bool operator==(const Barrier &) const = default;
};

struct Step {
  enum Form : uint8_t {
    InitMbarrier,
    /// Each lane announces Bytes, and then brings Count arrivals. A negative
    /// Count raises those that are pending.
    Arrive,
    /// Also lowers the count of the later phases.
    ArriveAndDrop,
    /// Each lane starts work that later brings Count arrivals and Bytes.
    Start,
    /// Waits for the phase that Parity or Token names.
    Await,
    /// A test of a phase that was taken to fail.
    Peek,
    /// Arrives at any other barrier. A Count of zero is all its threads.
    Join,
    /// Waits for the round that the lanes have joined.
    Pass,
    /// The lanes wait for one another.
    MeetInWarp,
    /// Asks for Count registers for each thread, or for Count more columns.
    Request,
    /// These three act on the Bytes at the barrier's place, which hold Content.
    Store,
    Load,
    Forget,
    /// Performs the access that Target names.
    Touch,
    /// The lanes order their accesses, with those of the mask in Count too.
    OrderLanes,
    ProxyFence,
    /// These two are about the groups of Work. A wait leaves Count in flight.
    CommitGroup,
    WaitForGroups,
    Exit,
  } Kind = Exit;
  /// Whether a copy's size is in a descriptor that is out of sight.
  bool HasUnknownBytes = false;
  /// Whose work it starts, or waits for.
  Agent Work = Agent::Delivery;
  bool Parity = false;
  uint32_t Lanes = 0;
  /// An index into Program::Barriers.
  unsigned Target = 0;
  /// Names an arrival, for the waits that give its token. Zero is none.
  uint32_t Token = 0;
  int32_t Count = 0, Bytes = 0;
  uint64_t Content = 0;
  const CallPath *Site = nullptr;

  bool isSlow() const { return Work == Agent::TensorCore; }
  /// Whether it may let others past its target.
  bool supplies() const {
    return Kind == Arrive || Kind == ArriveAndDrop || Kind == Start ||
           Kind == Join || Kind == Request;
  }
};

class Program {
public:
  Program(BlockShape Shape, unsigned ClusterSize, unsigned Clusters,
          unsigned Registers)
      : Shape(Shape), ClusterSize(ClusterSize), Blocks(ClusterSize * Clusters),
        RegistersPerThread(Registers), Steps(size_t(Blocks) * Shape.warps()) {}

  const BlockShape Shape;
  const unsigned ClusterSize, Blocks;
  /// The most that each thread can have been launched with.
  const unsigned RegistersPerThread;
  /// For each warp. Warps are numbered through all the blocks.
  std::vector<std::vector<Step>> Steps;
  std::vector<Barrier> Barriers;
  std::deque<Access> Accesses;
  /// Whether races, and lifetimes, are judged by the letter of the ISA.
  bool IsPedantic = false, IsPedanticOnLifetimes = false;

  unsigned warpOf(unsigned Block, unsigned Warp) const {
    return Block * Shape.warps() + Warp;
  }
  unsigned blockOf(unsigned Warp) const { return Warp / Shape.warps(); }
  /// The first of \p Lanes, by its number in the block.
  unsigned threadOf(unsigned Warp, uint32_t Lanes) const {
    return Warp % Shape.warps() * WarpSize + std::countr_zero(Lanes);
  }
  ThreadSet threadsOf(unsigned Warp, uint32_t Lanes) const {
    return ThreadSet::ofWarp(Warp % Shape.warps(), Lanes);
  }

  unsigned indexOf(Barrier Wanted) {
    auto [Entry, IsNew] = Indices.try_emplace(
        {Wanted.Block << 8 | Wanted.Kind, Wanted.Number}, Barriers.size());
    if (IsNew)
      Barriers.push_back(Wanted);
    return Entry->second;
  }

private:
  llvm::DenseMap<std::pair<unsigned, uint32_t>, unsigned> Indices;
};

} // namespace cuda_warp

#endif
