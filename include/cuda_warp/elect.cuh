// Elects one thread of a group of warps, in a block of any shape.

#ifndef CUDA_WARP_ELECT_CUH
#define CUDA_WARP_ELECT_CUH

#include <cuda_warp/group.cuh>
#include <nv/target>

namespace cuda_warp
{
namespace detail
{
// An election with lane 0 as the only candidate, which waits for no other lane. ptxas recognises a single
// thread behind elect.sync, but not if the mask is computed, as that of a short warp would have to be.
template <class = void>
[[nodiscard]] __device__ bool elect_lane_0()
{
  unsigned is_elected = 0;
  // cuda::ptx has no wrapper for this instruction.
  asm volatile("{ .reg .pred chosen; elect.sync _|chosen, 1; selp.u32 %0, 1, 0, chosen; }" : "=r"(is_elected));
  return is_elected != 0;
}
} // namespace detail

//! True for the group's root alone. Safe in divergent code. Behind `is_root()` itself, ptxas puts each copy
//! and `tcgen05` instruction in a loop over the active lanes; behind this, it does not.
template <class Layout, class Shape, class Value>
[[nodiscard]] __device__ bool elect_one(const group<Layout, Shape, Value>& group)
{
  NV_IF_ELSE_TARGET(NV_PROVIDES_SM_90, (return group.is_root() && detail::elect_lane_0();), (return group.is_root();))
}
} // namespace cuda_warp

#endif // CUDA_WARP_ELECT_CUH
