// Block shapes, and sets of threads named by their block-linear id.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_THREADSET_H
#define CUDA_WARP_ANALYSIS_DOMAIN_THREADSET_H

#include "llvm/ADT/Hashing.h"
#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace cuda_warp {

constexpr unsigned WarpSize = 32;
constexpr unsigned WarpgroupSize = 128;
constexpr unsigned MaxThreads = 1024;
constexpr unsigned MaxWarps = MaxThreads / WarpSize;

struct BlockShape {
  unsigned X = 1, Y = 1, Z = 1;

  unsigned threads() const { return X * Y * Z; }
  unsigned warps() const { return (threads() + WarpSize - 1) / WarpSize; }
  bool isFlat() const { return Y == 1 && Z == 1; }
  /// Whether a GPU accepts a block of this shape.
  bool isLaunchable() const {
    return X && Y && Z && X <= MaxThreads && Y <= MaxThreads && Z <= 64 &&
           threads() <= MaxThreads;
  }
  /// Such as "32x4x1".
  std::string str() const;
  auto operator<=>(const BlockShape &) const = default;
};

class ThreadSet {
public:
  /// The threads with ids in [Begin, End).
  static ThreadSet range(unsigned Begin, unsigned End);
  /// The first \p Lanes of every warp.
  static ThreadSet firstLanes(unsigned Lanes) {
    ThreadSet Set;
    Set.Warps.fill(Lanes < WarpSize ? (1u << Lanes) - 1 : ~0u);
    return Set;
  }
  static ThreadSet ofWarp(unsigned Warp, uint32_t Lanes = ~0u) {
    ThreadSet Set;
    Set.Warps[Warp] = Lanes;
    return Set;
  }

  bool contains(unsigned Thread) const {
    return Warps[Thread / WarpSize] >> (Thread % WarpSize) & 1;
  }
  void insert(unsigned Thread) {
    Warps[Thread / WarpSize] |= 1u << (Thread % WarpSize);
  }
  uint32_t lanesOf(unsigned Warp) const { return Warps[Warp]; }

  bool empty() const { return *this == ThreadSet(); }
  unsigned size() const;
  /// How many warps have a thread in the set.
  unsigned warpCount() const;
  /// The lowest id in the set, or MaxThreads when it is empty.
  unsigned first() const { return next(0); }
  /// The set, widened to whole aligned runs of \p Unit threads.
  ThreadSet roundedUpTo(unsigned Unit) const;
  /// Such as "0-31, 64".
  std::string str() const;

  bool isSubsetOf(const ThreadSet &Other) const {
    return (*this - Other).empty();
  }
  bool intersects(const ThreadSet &Other) const {
    return !(*this & Other).empty();
  }
  ThreadSet operator&(const ThreadSet &Other) const {
    return combine(Other, [](uint32_t A, uint32_t B) { return A & B; });
  }
  ThreadSet operator|(const ThreadSet &Other) const {
    return combine(Other, [](uint32_t A, uint32_t B) { return A | B; });
  }
  ThreadSet operator-(const ThreadSet &Other) const {
    return combine(Other, [](uint32_t A, uint32_t B) { return A & ~B; });
  }
  ThreadSet &operator|=(const ThreadSet &Other) {
    return *this = *this | Other;
  }
  bool operator==(const ThreadSet &) const = default;
  llvm::hash_code hash() const { return llvm::hash_combine_range(Warps); }

  struct Iterator {
    const ThreadSet *Set;
    unsigned Thread;
    unsigned operator*() const { return Thread; }
    void operator++() { Thread = Set->next(Thread + 1); }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {this, first()}; }
  Iterator end() const { return {this, MaxThreads}; }

private:
  unsigned next(unsigned From) const {
    for (; From < MaxThreads; From = (From / WarpSize + 1) * WarpSize)
      if (uint32_t Rest = Warps[From / WarpSize] >> (From % WarpSize))
        return From + std::countr_zero(Rest);
    return MaxThreads;
  }
  template <typename Fn> ThreadSet combine(const ThreadSet &Other, Fn F) const {
    ThreadSet Result;
    for (unsigned Warp = 0; Warp < MaxWarps; ++Warp)
      Result.Warps[Warp] = F(Warps[Warp], Other.Warps[Warp]);
    return Result;
  }

  std::array<uint32_t, MaxWarps> Warps{};
};

} // namespace cuda_warp

#endif
