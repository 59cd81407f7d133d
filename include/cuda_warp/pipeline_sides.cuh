// The two sides of a pipeline: which groups make up each, and by what means they reach a stage.
// The means decides who arrives at a barrier, and what must be waited for and fenced first.

#ifndef CUDA_WARP_PIPELINE_SIDES_CUH
#define CUDA_WARP_PIPELINE_SIDES_CUH

#include <cuda/ptx>
#include <cuda_warp/group_layout.cuh>

namespace cuda_warp
{
namespace detail
{
enum class means
{
  threads,
  copy,
  wgmma,
  tcgen05,
  tmem_threads,
};

template <unsigned Rank, unsigned... Ranks>
inline constexpr bool occurs_once = (0 + ... + (Ranks == Rank ? 1 : 0)) == 1;

template <means Means, unsigned... Ranks>
struct side
{
  static_assert(sizeof...(Ranks) >= 1 && (occurs_once<Ranks, Ranks...> && ...),
                "a side names one or more groups, each once");

  static constexpr bool is_copy    = Means == means::copy;
  static constexpr bool is_wgmma   = Means == means::wgmma;
  static constexpr bool is_tcgen05 = Means == means::tcgen05;
  //! One elected thread acts for the side. Otherwise every thread waits.
  static constexpr bool is_elected = is_copy || is_tcgen05;
  //! It reaches shared memory through the async proxy.
  static constexpr bool is_async = is_elected || is_wgmma;

  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr bool has(unsigned rank)
  {
    return ((rank == Ranks) || ...);
  }

  template <class Layout>
  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr bool fits(unsigned block_warps)
  {
    return ((Ranks < Layout::count(block_warps)) && ...); // NOLINT(misc-redundant-expression)
  }

  template <class Layout>
  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr bool is_whole_warpgroups(unsigned block_warps)
  {
    constexpr unsigned warps = warp_of(warpgroup_size);
    return ((Layout::first_warp(Ranks) % warps == 0 && Layout::size(Ranks, block_warps) % warps == 0) && ...);
  }

  //! How many threads arrive for the side: the elected one, one of each warp for wgmma, or else all.
  //! One a warp would do for ordinary accesses too, but racecheck would then report races.
  template <class Layout>
  [[nodiscard]] CUDA_WARP_HOST_DEVICE static constexpr unsigned arrivers([[maybe_unused]] xyz block)
  {
    if constexpr (is_elected)
    {
      return 1;
    }
    else if constexpr (is_wgmma)
    {
      return (Layout::size(Ranks, warps_in(block)) + ...);
    }
    else
    {
      return (threads_in_group<Layout>(Ranks, block) + ...);
    }
  }

  //! Orders the caller's next accesses after the wait that it has just passed.
  __device__ static void after_wait()
  {
    if constexpr (is_tcgen05 || Means == means::tmem_threads)
    {
      ::cuda::ptx::tcgen05_fence_after_thread_sync();
    }
  }

  //! Orders the caller's ordinary and tensor memory accesses before those of `Other`, the side it will signal.
  template <class Other>
  __device__ static void before_signal()
  {
    if constexpr (Means == means::tmem_threads)
    {
      ::cuda::ptx::tcgen05_wait_ld();
      ::cuda::ptx::tcgen05_wait_st();
      ::cuda::ptx::tcgen05_fence_before_thread_sync();
    }
    if constexpr (!is_async && Other::is_async)
    {
      ::cuda::ptx::fence_proxy_async(::cuda::ptx::space_shared);
    }
  }

  //! Waits until all but the caller's `Pending` newest commit groups have read their operands.
  template <int Pending>
  __device__ static void await_reads()
  {
    static_assert(Pending == 0 || is_wgmma || is_copy, "only wgmma and copies leave groups pending");
    if constexpr (is_wgmma)
    {
      // cuda::ptx has no wrapper for this instruction.
      asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(Pending) : "memory");
    }
    else if constexpr (is_copy)
    {
      ::cuda::ptx::cp_async_bulk_wait_group_read(::cuda::ptx::n32_t<Pending>{});
    }
  }
};
} // namespace detail

//! Every thread of these groups, with ordinary loads and stores.
template <unsigned... Ranks>
using by_threads = detail::side<detail::means::threads, Ranks...>;

//! The root of this group, which `elect_one` picks, with bulk or tensor copies.
template <unsigned Rank>
using by_copy = detail::side<detail::means::copy, Rank>;

//! The warpgroups of these groups, with `wgmma.mma_async` (sm_90a). A consumer only.
template <unsigned... Ranks>
using by_wgmma = detail::side<detail::means::wgmma, Ranks...>;

//! The root of this group, which `elect_one` picks, with `tcgen05.mma`, `.cp` or `.shift` (sm_100a, cta_group::1).
template <unsigned Rank>
using by_tcgen05 = detail::side<detail::means::tcgen05, Rank>;

//! Every thread of these groups, with `tcgen05.ld` and `.st` (sm_100a) as well as ordinary loads and stores.
//! @pre The groups' warps are full.
template <unsigned... Ranks>
using by_tmem_threads = detail::side<detail::means::tmem_threads, Ranks...>;
} // namespace cuda_warp

#endif // CUDA_WARP_PIPELINE_SIDES_CUH
