// Gives each group of warps its own instantiation of a functor.

#ifndef CUDA_WARP_DISPATCH_CUH
#define CUDA_WARP_DISPATCH_CUH

#include <cuda/std/type_traits>
#include <cuda_warp/group.cuh>

namespace cuda_warp
{
namespace detail
{
template <class Layout, unsigned BlockWarps, unsigned Rank, class Function>
__device__ void dispatch_from(unsigned rank, Function& function)
{
  if constexpr (Rank < Layout::count(BlockWarps))
  {
    if (rank == Rank)
    {
      function(::cuda::std::integral_constant<unsigned, Rank>{},
               ::cuda::std::integral_constant<unsigned, Layout::size(Rank, BlockWarps)>{});
    }
    else
    {
      detail::dispatch_from<Layout, BlockWarps, Rank + 1>(rank, function);
    }
  }
}
} // namespace detail

//! Calls `function(rank, warps)` with the calling thread's group rank and size as integral constants.
//! A left-over warp calls nothing.
template <class Layout, class Shape, class Value, class Function>
__device__ void dispatch(const group<Layout, Shape, Value>& group, Function&& function)
{
  static_assert(Shape::is_static || !::cuda::std::is_same_v<Layout, whole_block>,
                "the size of a whole block is a constant only with a block_shape");
  if (group.is_valid())
  {
    detail::dispatch_from<Layout, Shape::max_warps, 0>(group.rank(), function);
  }
}
} // namespace cuda_warp

#endif // CUDA_WARP_DISPATCH_CUH
