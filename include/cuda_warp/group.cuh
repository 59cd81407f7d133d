// Groups of warps that synchronise apart from each other, in a block of any shape.

#ifndef CUDA_WARP_GROUP_CUH
#define CUDA_WARP_GROUP_CUH

#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda/std/cassert>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda_warp/group_layout.cuh>

namespace cuda_warp
{
namespace detail
{
using block_barrier = ::cuda::barrier<::cuda::thread_scope_block>;
} // namespace detail

//! Declare one in shared memory. `Value` is the largest type that the groups will reduce.
template <class Layout, class Shape = launched_shape, class Value = ::cuda::std::uint64_t>
struct group_storage
{
  static_assert(Layout::min_warps <= Shape::max_warps, "the block has too few warps for these groups");

  // Raw bytes, because a __shared__ variable cannot have a constructor.
  alignas(detail::block_barrier) unsigned char barriers[Layout::count(Shape::max_warps)][sizeof(detail::block_barrier)];
  alignas(16) alignas(Value) unsigned char partials[2][Shape::max_warps][sizeof(Value)];
};

//! The calling thread's group. Its units are warps. Pass it by reference.
template <class Layout, class Shape, class Value>
class group
{
  static constexpr bool is_block = ::cuda::std::is_same_v<Layout, whole_block>;

public:
  //! Splits the block, and synchronises it unless the layout is `whole_block`.
  //! @pre Every thread of the block calls it, and the block has the warps that the layout needs.
  __device__ explicit group(group_storage<Layout, Shape, Value>& storage)
      : storage_(storage)
      , rank_(Layout::rank_of(cuda_warp::warp_id(Shape{})))
  {
    assert(Layout::min_warps <= block_warps() && "the block has too few warps for these groups");
    assert(Shape::extents().x == blockDim.x && Shape::extents().y == blockDim.y && Shape::extents().z == blockDim.z
           && "the kernel was launched with another shape than it declares");
    if constexpr (!is_block)
    {
      if (is_root())
      {
        init(barrier(), thread_count());
      }
      __syncthreads();
    }
  }

  group(const group&)            = delete;
  group& operator=(const group&) = delete;

  //! False in a warp that is left over.
  [[nodiscard]] __device__ bool is_valid() const
  {
    return Layout::first_warp(count()) == block_warps() || rank_ < count();
  }

  //! How many groups the block holds.
  [[nodiscard]] __device__ unsigned count() const
  {
    return Layout::count(block_warps());
  }

  //! Which of them this is; `count()` in a warp that is left over.
  [[nodiscard]] __device__ unsigned rank() const
  {
    return rank_;
  }

  //! @pre is_valid()
  [[nodiscard]] __device__ unsigned unit_count() const
  {
    return Layout::size(rank_, block_warps());
  }

  //! @pre is_valid()
  [[nodiscard]] __device__ unsigned unit_rank() const
  {
    return warp_of(thread_rank());
  }

  //! @pre is_valid()
  [[nodiscard]] __device__ unsigned thread_count() const
  {
    return threads_in_group<Layout>(rank_, Shape::extents());
  }

  //! @pre is_valid()
  [[nodiscard]] __device__ unsigned thread_rank() const
  {
    return cuda_warp::thread_id(Shape{}) - Layout::first_warp(rank_) * warp_size;
  }

  //! The lanes of the calling warp that belong to the group.
  [[nodiscard]] __device__ unsigned lane_mask() const
  {
    return is_valid() ? cuda_warp::lane_mask(Shape{}) : 0;
  }

  //! True for the first thread of each group.
  [[nodiscard]] __device__ bool is_root() const
  {
    return is_valid() && thread_rank() == 0;
  }

  //! Waits for the group's threads and orders their memory accesses. A left-over warp passes through.
  __device__ void sync() const
  {
    if constexpr (is_block)
    {
      __syncthreads();
    }
    else if (is_valid())
    {
      // cuda::barrier's own wait reads the clock for its back-off; try_wait suspends in hardware.
      NV_IF_ELSE_TARGET(NV_PROVIDES_SM_90, (arrive_and_suspend();), (barrier()->arrive_and_wait();))
    }
  }

  //! Ends the groups, after which their storage may be used for anything else.
  //! @pre Every thread of the block calls it.
  __device__ void join()
  {
    __syncthreads();
    if constexpr (!is_block)
    {
      if (is_root())
      {
        barrier()->~barrier();
      }
      __syncthreads();
    }
  }

  //! For collectives: one slot for each of the group's warps, to be written before the next `sync()` and
  //! read after it. Calls alternate between two buffers, so no second `sync()` is needed.
  template <class T>
  [[nodiscard]] __device__ T* next_partials()
  {
    static_assert(sizeof(T) <= sizeof(Value) && alignof(T) <= alignof(Value),
                  "name this type as the third argument of group_storage");
    buffer_ ^= 1;
    return reinterpret_cast<T*>(storage_.partials[buffer_][Layout::first_warp(rank_)]);
  }

private:
  [[nodiscard]] __device__ static unsigned block_warps()
  {
    return cuda_warp::warp_count(Shape{});
  }

  [[nodiscard]] __device__ detail::block_barrier* barrier() const
  {
    return reinterpret_cast<detail::block_barrier*>(storage_.barriers[rank_]);
  }

  __device__ void arrive_and_suspend() const
  {
    ::cuda::std::uint64_t* handle     = ::cuda::device::barrier_native_handle(*barrier());
    const ::cuda::std::uint64_t token = ::cuda::ptx::mbarrier_arrive(handle);
    while (!::cuda::ptx::mbarrier_try_wait(handle, token))
    {
    }
  }

  group_storage<Layout, Shape, Value>& storage_;
  unsigned rank_;
  unsigned buffer_ = 0;
};
} // namespace cuda_warp

#endif // CUDA_WARP_GROUP_CUH
