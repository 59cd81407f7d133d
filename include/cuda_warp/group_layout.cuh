// The ways to split a block's warps into groups. Plain arithmetic, which the host can run too.
//
// A layout says how many groups a block holds, which group a warp falls in, and where each group
// starts. A warp whose rank is not below the count is left over.

#ifndef CUDA_WARP_GROUP_LAYOUT_CUH
#define CUDA_WARP_GROUP_LAYOUT_CUH

#include <cuda_warp/linear.cuh>

namespace cuda_warp
{
//! As many groups of `Warps` warps as fit.
template <unsigned Warps>
struct equal_groups
{
  static_assert(Warps >= 1 && Warps <= launched_shape::max_warps, "a group holds 1 to 32 warps");

  static constexpr unsigned min_warps = Warps;

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned count(unsigned block_warps)
  {
    return block_warps / Warps;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned rank_of(unsigned warp)
  {
    return warp / Warps;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned first_warp(unsigned rank)
  {
    return rank * Warps;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned size(unsigned /*rank*/, unsigned /*block_warps*/)
  {
    return Warps;
  }
};

//! One group for each of `Warps`, in order from warp 0.
template <unsigned... Warps>
struct sized_groups
{
  static_assert(sizeof...(Warps) >= 1 && ((Warps >= 1 && Warps <= launched_shape::max_warps) && ...),
                "a group holds 1 to 32 warps");

  static constexpr unsigned min_warps = (0 + ... + Warps);

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned count(unsigned /*block_warps*/)
  {
    return sizeof...(Warps);
  }

  // Folds instead of a table, which a run-time index would put in local memory.
  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned rank_of(unsigned warp)
  {
    unsigned rank = 0;
    unsigned end  = 0;
    ((end += Warps, rank += warp >= end ? 1 : 0), ...);
    return rank;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned first_warp(unsigned rank)
  {
    unsigned first = 0;
    unsigned index = 0;
    ((first += index++ < rank ? Warps : 0), ...);
    return first;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned size(unsigned rank, unsigned /*block_warps*/)
  {
    return first_warp(rank + 1) - first_warp(rank);
  }
};

//! One group of every warp, however many there are.
struct whole_block
{
  static constexpr unsigned min_warps = 1;

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned count(unsigned /*block_warps*/)
  {
    return 1;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned rank_of(unsigned /*warp*/)
  {
    return 0;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned first_warp(unsigned /*rank*/)
  {
    return 0;
  }

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned size(unsigned /*rank*/, unsigned block_warps)
  {
    return block_warps;
  }
};

//! The threads in a group: fewer than 32 a warp when it ends in the block's short last warp.
//! @pre rank < Layout::count(warps_in(block))
template <class Layout>
[[nodiscard]] CUDA_WARP_HOST_DEVICE constexpr unsigned threads_in_group(unsigned rank, xyz block)
{
  const unsigned before_last = Layout::size(rank, warps_in(block)) - 1;
  return before_last * warp_size + lanes_in(Layout::first_warp(rank) + before_last, block);
}
} // namespace cuda_warp

#endif // CUDA_WARP_GROUP_LAYOUT_CUH
