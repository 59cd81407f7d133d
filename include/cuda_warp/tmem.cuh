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

//! Each step consumes the guard and returns the guard of the next state.
//! @pre Every thread of the block takes every step, with the same arguments. With `CtaGroup` 2, so
//!      does every thread of the cluster.
template <unsigned Columns, unsigned CtaGroup = 1, tmem_state State = tmem_state::unallocated, bool HasPermit = true>
class tmem_guard
{
  static_assert(Columns >= 32 && Columns <= 512 && (Columns & (Columns - 1)) == 0,
                "tensor memory comes in 32, 64, 128, 256 or 512 columns");
  static_assert(CtaGroup == 1 || CtaGroup == 2, "cta_group is 1 or 2");

  template <unsigned, unsigned, tmem_state, bool>
  friend class tmem_guard;

  using allocated = tmem_guard<Columns, CtaGroup, tmem_state::allocated, HasPermit>;
  using freed     = tmem_guard<Columns, CtaGroup, tmem_state::freed, HasPermit>;
  using released  = tmem_guard<Columns, CtaGroup, State, false>;
  using cta_group = ::cuda::std::conditional_t<CtaGroup == 1, ::cuda::ptx::cta_group_1_t, ::cuda::ptx::cta_group_2_t>;

public:
  //! @pre `slot` is in shared memory.
  __device__ explicit tmem_guard(tmem_slot& slot)
      : tmem_guard(&slot, 0, 0)
  {
    static_assert(State == tmem_state::unallocated && HasPermit, "a guard starts unallocated");
  }

  tmem_guard(tmem_guard&&) noexcept            = default;
  tmem_guard& operator=(tmem_guard&&) noexcept = default;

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
    if (is_warp(warp))
    {
      ::cuda::ptx::tcgen05_alloc(cta_group{}, &slot_->address, Columns);
    }
    synchronize();
    return allocated(slot_, slot_->address, warp);
  }

  //! Lane 0 of the first column: the lane goes in the upper 16 bits, the column in the lower.
  [[nodiscard]] __device__ ::cuda::std::uint32_t address() const
  {
    static_assert(State == tmem_state::allocated, "only an allocated guard has an address");
    return address_;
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
    if (is_warp(warp))
    {
      ::cuda::ptx::tcgen05_dealloc(cta_group{}, address_, Columns);
    }
    return freed(slot_, 0, allocator_);
  }

  //! Promises that the block will not allocate again, through any guard.
  __device__ released release_permit() &&
  {
    static_assert(HasPermit, "the permit is already released");

    if (is_warp(allocator_))
    {
      ::cuda::ptx::tcgen05_relinquish_alloc_permit(cta_group{});
    }
    return released(slot_, address_, allocator_);
  }

private:
  __device__ tmem_guard(tmem_slot* slot, ::cuda::std::uint32_t address, unsigned allocator)
      : slot_(slot)
      , address_(address)
      , allocator_(allocator)
  {}

  [[nodiscard]] __device__ static bool is_warp(unsigned warp)
  {
    assert(warp < thread_count() / warp_size && "the block has no such full warp");
    return warp_id() == warp;
  }

  __device__ static void synchronize()
  {
    ::cuda::ptx::tcgen05_fence_before_thread_sync();
    if constexpr (CtaGroup == 1)
    {
      __syncthreads();
    }
    else
    {
      ::cuda::ptx::barrier_cluster_arrive();
      ::cuda::ptx::barrier_cluster_wait();
    }
    ::cuda::ptx::tcgen05_fence_after_thread_sync();
  }

  tmem_slot* slot_;
  ::cuda::std::uint32_t address_;
  unsigned allocator_;
};
} // namespace cuda_warp

#endif // CUDA_WARP_TMEM_CUH
