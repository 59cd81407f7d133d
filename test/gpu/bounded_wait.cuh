#ifndef CUDA_WARP_TEST_BOUNDED_WAIT_CUH
#define CUDA_WARP_TEST_BOUNDED_WAIT_CUH

#include <cuda/ptx>

//! Whether the phase completes in about a tenth of a second, so that a broken barrier cannot hang the GPU.
__device__ inline bool phase_completes(cuda::std::uint64_t* barrier, unsigned parity)
{
  constexpr long long max_cycles = 200'000'000;
  const long long start          = clock64();
  while (!cuda::ptx::mbarrier_test_wait_parity(barrier, parity))
  {
    if (clock64() - start > max_cycles)
    {
      return false;
    }
  }
  return true;
}

#endif // CUDA_WARP_TEST_BOUNDED_WAIT_CUH
