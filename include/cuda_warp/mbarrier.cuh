// Initialises and invalidates an mbarrier from exactly one thread of a block of any shape.
// None of these synchronises, so that several barriers can share one __syncthreads().

#ifndef CUDA_WARP_MBARRIER_CUH
#define CUDA_WARP_MBARRIER_CUH

#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda/std/cassert>
#include <cuda/std/cstdint>
#include <cuda_warp/linear.cuh>

namespace cuda_warp
{
inline constexpr unsigned max_arrival_count = (1u << 20) - 1;

namespace detail
{
[[nodiscard]] __device__ inline bool is_thread(unsigned thread)
{
  assert(thread < thread_count() && "the block has no such thread");
  return thread_id() == thread;
}
} // namespace detail

//! @pre `barrier` is in shared memory, and the target is sm_80 or later.
template <class = void>
__device__ void init_by(unsigned thread, ::cuda::std::uint64_t* barrier, unsigned count)
{
  assert(count >= 1 && count <= max_arrival_count && "an mbarrier counts 1 to 2^20 - 1 arrivals");
  if (detail::is_thread(thread))
  {
    ::cuda::ptx::mbarrier_init(barrier, count);
  }
}

//! @param completion The completion function, for a barrier that has one.
template <::cuda::thread_scope Scope, class Function, class... Completion>
__device__ void
init_by(unsigned thread, ::cuda::barrier<Scope, Function>* barrier, unsigned count, Completion... completion)
{
  assert(count >= 1 && count <= max_arrival_count && "an mbarrier counts 1 to 2^20 - 1 arrivals");
  if (detail::is_thread(thread))
  {
    init(barrier, count, completion...);
  }
}

//! @pre No thread uses `barrier` any more.
template <class = void>
__device__ void inval_by(unsigned thread, ::cuda::std::uint64_t* barrier)
{
  if (detail::is_thread(thread))
  {
    // cuda::ptx has no wrapper for this instruction.
    const auto address = static_cast<::cuda::std::uint32_t>(__cvta_generic_to_shared(barrier));
    asm volatile("mbarrier.inval.shared.b64 [%0];" : : "r"(address) : "memory");
  }
}

//! @pre No thread uses `barrier` any more.
template <::cuda::thread_scope Scope, class Function>
__device__ void inval_by(unsigned thread, ::cuda::barrier<Scope, Function>* barrier)
{
  if (detail::is_thread(thread))
  {
    barrier->~barrier();
  }
}
} // namespace cuda_warp

#endif // CUDA_WARP_MBARRIER_CUH
