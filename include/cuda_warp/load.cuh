// Bulk and tensor copies from global memory into the stage that a `by_copy` producer has acquired.
// A buffer is aligned to 16 bytes for a bulk copy, and to 128, or its swizzle's period, for a tensor copy.

#ifndef CUDA_WARP_LOAD_CUH
#define CUDA_WARP_LOAD_CUH

#include <cuda/ptx>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda_warp/pipeline.cuh>
#include <cuda_warp/tensor_map.cuh>

namespace cuda_warp
{
//! Where a box starts in its tensor, innermost coordinate first.
template <class Box>
using box_origin = ::cuda::std::int32_t[::cuda::std::rank_v<Box>];

namespace detail
{
// Calls `issue(part, barrier, every_block)` for the part that this block sends.
template <class Pipeline, class Part, ::cuda::std::size_t Parts, class Issue>
__device__ void fill_together(Pipeline& ring, Part (&parts)[Parts], Issue issue)
{
  static_assert(Parts == Pipeline::blocks && Parts > 1, "a multicast has one part for each block of a cluster");
  ring.producer_fill(parts, [&](::cuda::std::uint64_t* barrier) {
    constexpr auto every_block = static_cast<::cuda::std::uint16_t>((1u << Parts) - 1);
    issue(&parts[::cuda::ptx::get_sreg_cluster_ctarank()], barrier, every_block);
  });
}
} // namespace detail

//! @pre `source` is aligned to 16 bytes, and holds as many bytes as `buffer`.
template <class Pipeline, class Buffer>
__device__ void load(Pipeline& ring, Buffer& buffer, const ::cuda::std::remove_all_extents_t<Buffer>* source)
{
  namespace ptx = ::cuda::ptx;
  ring.producer_fill(buffer, [&](::cuda::std::uint64_t* barrier) {
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, &buffer, source, sizeof(Buffer), barrier);
  });
}

template <class Pipeline, class Box>
__device__ void load(Pipeline& ring, Box& buffer, const tensor_map<Box>& map, const box_origin<Box>& origin)
{
  namespace ptx = ::cuda::ptx;
  ring.producer_fill(buffer, [&](::cuda::std::uint64_t* barrier) {
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, &buffer, &map.raw, origin, barrier);
  });
}

//! The block of rank r in the cluster copies its `source` to `parts[r]` of every block.
//! @pre Every block of the cluster makes this call for the stage.
template <class Pipeline, class Part, ::cuda::std::size_t Parts>
__device__ void
load_multicast(Pipeline& ring, Part (&parts)[Parts], const ::cuda::std::remove_all_extents_t<Part>* source)
{
  static_assert(sizeof(Part) % 16 == 0, "a copy moves a multiple of 16 bytes");
  namespace ptx = ::cuda::ptx;
  detail::fill_together(ring, parts, [&](Part* part, ::cuda::std::uint64_t* barrier, ::cuda::std::uint16_t blocks) {
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, part, source, sizeof(Part), barrier, blocks);
  });
}

//! The block of rank r in the cluster copies the box at its `origin` to `parts[r]` of every block.
//! @pre Every block of the cluster makes this call for the stage.
template <class Pipeline, class Box, ::cuda::std::size_t Parts>
__device__ void
load_multicast(Pipeline& ring, Box (&parts)[Parts], const tensor_map<Box>& map, const box_origin<Box>& origin)
{
  static_assert(sizeof(Box) % 128 == 0, "each part of a tensor copy starts at a multiple of 128 bytes");
  namespace ptx = ::cuda::ptx;
  detail::fill_together(ring, parts, [&](Box* part, ::cuda::std::uint64_t* barrier, ::cuda::std::uint16_t blocks) {
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, part, &map.raw, origin, barrier, blocks);
  });
}
} // namespace cuda_warp

#endif // CUDA_WARP_LOAD_CUH
