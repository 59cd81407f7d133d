// Waits for a phase of an mbarrier (sm_90). In a debug build, a wait that lasts too long says so and traps.

#ifndef CUDA_WARP_WAIT_CUH
#define CUDA_WARP_WAIT_CUH

#include <cstdio>
#include <cuda/ptx>
#include <cuda/std/cstdint>
#include <cuda_warp/linear.cuh>

//! How long a wait may last without NDEBUG; 0 for no limit.
#ifndef CUDA_WARP_WAIT_TIMEOUT_MS
#  define CUDA_WARP_WAIT_TIMEOUT_MS 10000
#endif

namespace cuda_warp
{
//! What the message of a timeout says about the barrier and the waiter.
struct wait_label
{
  const char* barrier;
  unsigned index;
  const char* role;
  unsigned group;
  //! Set it in one of the warp's waiting threads, for one line a warp.
  bool prints;
};

namespace detail
{
template <class = void>
[[nodiscard]] __device__ ::cuda::std::uint64_t milliseconds_since(::cuda::std::uint64_t start_ns)
{
  return (::cuda::ptx::get_sreg_globaltimer() - start_ns) / 1'000'000;
}

template <class = void>
[[noreturn]] __device__ void time_out(const ::cuda::std::uint64_t* barrier, unsigned phase, wait_label label)
{
  if (label.prints)
  {
    printf("cuda_warp: block (%u,%u,%u), group %u (%s), warp %u: timed out on phase %u of %s[%u] at shared 0x%x\n",
           blockIdx.x,
           blockIdx.y,
           blockIdx.z,
           label.group,
           label.role,
           warp_id(),
           phase,
           label.barrier,
           label.index,
           static_cast<unsigned>(__cvta_generic_to_shared(barrier)));
  }
  // A trap ends the whole grid, so the other stuck warps get time to report first.
  constexpr unsigned grace_ms = 100;
  for (const auto start = ::cuda::ptx::get_sreg_globaltimer(); milliseconds_since(start) < grace_ms;)
  {
  }
  __trap();
  __builtin_unreachable();
}
} // namespace detail

//! Waits until `phase`, counted from 0, is complete, and acquires at `scope`. Phase -1 is complete from the start.
//! @pre `barrier` is in this block's shared memory, and its current phase is `phase` or the next.
template <class Scope>
__device__ void
wait_for_phase(Scope scope, ::cuda::std::uint64_t* barrier, unsigned phase, [[maybe_unused]] wait_label label)
{
#if !defined(NDEBUG) && CUDA_WARP_WAIT_TIMEOUT_MS > 0
  const auto start = ::cuda::ptx::get_sreg_globaltimer();
#endif
  while (!::cuda::ptx::mbarrier_try_wait_parity(::cuda::ptx::sem_acquire, scope, barrier, phase % 2))
  {
#if !defined(NDEBUG) && CUDA_WARP_WAIT_TIMEOUT_MS > 0
    if (detail::milliseconds_since(start) >= CUDA_WARP_WAIT_TIMEOUT_MS)
    {
      detail::time_out(barrier, phase, label);
    }
#endif
  }
}
} // namespace cuda_warp

#endif // CUDA_WARP_WAIT_CUH
