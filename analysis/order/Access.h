// A use of memory, by threads or by the work that they start.

#ifndef CUDA_WARP_ANALYSIS_ORDER_ACCESS_H
#define CUDA_WARP_ANALYSIS_ORDER_ACCESS_H

#include "analysis/trace/CallPath.h"
#include <cstdint>

namespace cuda_warp {

enum class Space : uint8_t { Shared, Tensor, TensorMap, Accumulators };

/// Who touches the memory. All but a thread go on after their instruction.
enum class Agent : uint8_t {
  Thread,
  /// `cp.async`.
  Copy,
  /// A bulk copy that belongs to a group.
  BulkStore,
  Wgmma,
  /// `tcgen05.mma` and `tcgen05.cp`.
  TensorCore,
  TensorLoad,
  TensorStore,
  /// A copy or a store that signals an mbarrier. Unlike the work of the others,
  /// two of these may end in any order.
  Delivery,
};

/// A number for each thread of a block.
struct PerThread {
  int64_t Common = 0;
  /// Null if all have the common one.
  const int64_t *Each = nullptr;

  int64_t operator[](unsigned Thread) const {
    return Each ? Each[Thread] : Common;
  }
};

/// As much of a written value as is needed to compare it with another.
struct Contents {
  /// Within a family, equal labels stand for equal values.
  enum : uint32_t { Numbers, GlobalElements, FirstOwnFamily };
  uint32_t Family = Numbers;
  PerThread Labels;
  /// Whether different labels may well be one value, as after a reduction.
  bool MayCoincide = false;
};

struct Access {
  enum Form : uint8_t {
    Read,
    Write,
    Atomic,
    UseMbarrier,
    InitMbarrier,
    /// `tcgen05.alloc` stores the address of its columns.
    Publish,
    Allocate,
    Free,
  } Kind = Read;
  Space In = Space::Shared;
  Agent By = Agent::Thread;
  /// False if data decides whether it happens, or where in its range.
  bool IsCertain = true;
  /// Whether each thread has its own few bytes. Otherwise all have one range.
  bool IsScattered = false;
  /// Whether a read is an atomic one, and whether an atomic adds to what was
  /// there.
  bool IsStrong = false, Accumulates = false;
  /// In tensor memory, a bit for each run of 16 lanes.
  uint8_t Rows = 1;
  /// A SharedAddress; a rank and a column in the same form; the address of a
  /// tensor map; or the index of the access by which a `wgmma` reads.
  PerThread Address;
  /// What is added to the address, and the bytes or columns from there.
  uint32_t Shift = 0, Size = 0;
  Contents Written;
  /// For a delivery: an index into Program::Barriers.
  unsigned Mbarrier = 0;
  const CallPath *Site = nullptr;
  /// How often its threads have read at this site before.
  unsigned Repeat = 0;

  bool isAtomic() const {
    return Kind == Atomic || Kind == UseMbarrier || IsStrong;
  }
  bool conflictsWith(const Access &Other) const {
    return (Kind != Read || Other.Kind != Read) &&
           (!isAtomic() || !Other.isAtomic());
  }
};

} // namespace cuda_warp

#endif
