// Allocates and frees tensor memory (sm_100a) from one full warp of a block of any shape.
// The rules are those of PTX ISA 9.1, sections 9.7.16.5 to 9.7.16.7.

#ifndef CUDA_WARP_TMEM_CUH
#define CUDA_WARP_TMEM_CUH

#include <cuda/ptx>
#include <cuda/std/cassert>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda_warp/linear.cuh>

namespace cuda_warp
{
//! The word of shared memory through which the hardware hands out an address.
struct tmem_slot
{
  ::cuda::std::uint32_t address;
};

enum class tmem_state
{
  unallocated,
  allocated,
  freed,
};

//! The first of the 32 lanes that the calling warp can reach. Its place in the block decides, not its rank in a group.
template <class Shape = launched_shape>
[[nodiscard]] __device__ unsigned tmem_first_lane(Shape shape = {})
{
  return cuda_warp::warp_id(shape) % warp_of(warpgroup_size) * warp_size;
}

//! What the calling warp gives to `tcgen05.ld` and `.st` for the column of `address`.
//! @pre `address` names lane 0.
template <class Shape = launched_shape>
[[nodiscard]] __device__ ::cuda::std::uint32_t tmem_warp_address(::cuda::std::uint32_t address, Shape shape = {})
{
  return address + (cuda_warp::tmem_first_lane(shape) << 16);
}

namespace detail
{
template <unsigned CtaGroup>
struct block_owner
{
  [[nodiscard]] __device__ static bool is_warp(unsigned warp)
  {
    assert(warp < thread_count() / warp_size && "the block has no such full warp");
    return warp_id() == warp;
  }

  __device__ static void sync()
  {
    if constexpr (CtaGroup == 1)
    {
      __syncthreads();
    }
    else
    {
      ::cuda::ptx::barrier_cluster_arrive();
      ::cuda::ptx::barrier_cluster_wait();
    }
  }
};

template <class Group>
struct group_owner
{
  const Group* group;

  [[nodiscard]] __device__ bool is_warp(unsigned warp) const
  {
    assert(group->is_valid() && warp < group->thread_count() / warp_size && "the group has no such full warp");
    return group->unit_rank() == warp;
  }

  __device__ void sync() const
  {
    // Idle lanes wait here, where they do not spin beside an elected lane that is still at work.
    __syncwarp(group->lane_mask());
    group->sync();
  }
};
} // namespace detail

//! Each step consumes the guard and returns the guard of the next state.
//! @pre Every thread of the block takes every step, with the same arguments. With `CtaGroup` 2, so
//!      does every thread of the cluster. After `owned_by`, only the group's threads do.
template <unsigned Columns,
          unsigned CtaGroup = 1,
          tmem_state State  = tmem_state::unallocated,
          bool HasPermit    = true,
          class Owner       = detail::block_owner<CtaGroup>>
class tmem_guard
{
  static_assert(Columns >= 32 && Columns <= 512 && (Columns & (Columns - 1)) == 0,
                "tensor memory comes in 32, 64, 128, 256 or 512 columns");
  static_assert(CtaGroup == 1 || CtaGroup == 2, "cta_group is 1 or 2");

  template <unsigned, unsigned, tmem_state, bool, class>
  friend class tmem_guard;

  using allocated = tmem_guard<Columns, CtaGroup, tmem_state::allocated, HasPermit, Owner>;
  using freed     = tmem_guard<Columns, CtaGroup, tmem_state::freed, HasPermit, Owner>;
  using released  = tmem_guard<Columns, CtaGroup, State, false, Owner>;
  using cta_group = ::cuda::std::conditional_t<CtaGroup == 1, ::cuda::ptx::cta_group_1_t, ::cuda::ptx::cta_group_2_t>;

public:
  //! @pre `slot` is in shared memory.
  __device__ explicit tmem_guard(tmem_slot& slot)
      : tmem_guard(&slot, 0, 0, Owner{})
  {
    static_assert(State == tmem_state::unallocated && HasPermit, "a guard starts unallocated");
  }

  tmem_guard(tmem_guard&&) noexcept            = default;
  tmem_guard& operator=(tmem_guard&&) noexcept = default;

  //! Leaves the later steps to the calling thread's group. They synchronise it alone, and number its warps from 0.
  //! @pre One group of the block calls it for this slot, and `group` outlives the guard.
  template <class Group>
  [[nodiscard]] __device__ auto owned_by(const Group& group) &&
  {
    static_assert(State == tmem_state::unallocated, "name the owner before the first allocation");
    static_assert(CtaGroup == 1, "a group cannot own the tensor memory of a pair of blocks");
    return tmem_guard<Columns, CtaGroup, State, HasPermit, detail::group_owner<Group>>(slot_, 0, 0, {&group});
  }

  //! Allocates from warp 0, or from the warp that allocated before.
  [[nodiscard]] __device__ allocated alloc() &&
  {
    return ::cuda::std::move(*this).alloc_by(allocator_);
  }

  //! @pre The block holds at least 32 * (warp + 1) threads, and all its allocations name one warp.
  [[nodiscard]] __device__ allocated alloc_by(unsigned warp) &&
  {
    static_assert(State != tmem_state::allocated, "this guard already holds an allocation");
    static_assert(HasPermit, "no allocation may follow release_permit()");
    assert((State == tmem_state::unallocated || warp == allocator_) && "repeated allocations come from one warp");

    // Lets slower threads finish with the slot, and shows that a peer block has started.
    synchronize();
    if (owner_.is_warp(warp))
    {
      ::cuda::ptx::tcgen05_alloc(cta_group{}, &slot_->address, Columns);
    }
    synchronize();
    return allocated(slot_, slot_->address, warp, owner_);
  }

  //! Lane 0 of the first column: the lane goes in the upper 16 bits, the column in the lower.
  [[nodiscard]] __device__ ::cuda::std::uint32_t address() const
  {
    static_assert(State == tmem_state::allocated, "only an allocated guard has an address");
    return address_;
  }

  //! The first column, in the lanes that the calling warp can reach.
  [[nodiscard]] __device__ ::cuda::std::uint32_t warp_address() const
  {
    return cuda_warp::tmem_warp_address(address());
  }

  //! Frees from the warp that allocated.
  __device__ freed dealloc() &&
  {
    return ::cuda::std::move(*this).dealloc_by(allocator_);
  }

  //! @pre The block holds at least 32 * (warp + 1) threads, and each thread has waited for the
  //!      asynchronous accesses that it issued.
  __device__ freed dealloc_by(unsigned warp) &&
  {
    static_assert(State == tmem_state::allocated, "only an allocated guard can be freed");

    synchronize();
    if (owner_.is_warp(warp))
    {
      ::cuda::ptx::tcgen05_dealloc(cta_group{}, address_, Columns);
    }
    return freed(slot_, 0, allocator_, owner_);
  }

  //! Promises that the block will not allocate again, through any guard.
  __device__ released release_permit() &&
  {
    static_assert(HasPermit, "the permit is already released");

    if (owner_.is_warp(allocator_))
    {
      ::cuda::ptx::tcgen05_relinquish_alloc_permit(cta_group{});
    }
    return released(slot_, address_, allocator_, owner_);
  }

private:
  __device__ tmem_guard(tmem_slot* slot, ::cuda::std::uint32_t address, unsigned allocator, Owner owner)
      : slot_(slot)
      , address_(address)
      , allocator_(allocator)
      , owner_(owner)
  {}

  __device__ void synchronize() const
  {
    ::cuda::ptx::tcgen05_fence_before_thread_sync();
    owner_.sync();
    ::cuda::ptx::tcgen05_fence_after_thread_sync();
  }

  tmem_slot* slot_;
  ::cuda::std::uint32_t address_;
  unsigned allocator_;
  Owner owner_;
};
} // namespace cuda_warp

#endif // CUDA_WARP_TMEM_CUH
