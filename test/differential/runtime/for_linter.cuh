// The operations as the linter sees them: real instructions.

#ifndef CUDA_WARP_TEST_FOR_LINTER_CUH
#define CUDA_WARP_TEST_FOR_LINTER_CUH

#include "registers.cuh"

__device__ inline void allocate(unsigned /*iteration*/)
{
  __shared__ unsigned slot;
  const unsigned address = __cvta_generic_to_shared(&slot);
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" : : "r"(address));
}

__device__ inline void deallocate(unsigned /*iteration*/)
{
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" : : "r"(0));
}

__device__ inline void shift(unsigned /*iteration*/)
{
  asm volatile("tcgen05.shift.cta_group::1.down [%0];" : : "r"(0));
}

__device__ inline void initialise(unsigned /*iteration*/, unsigned object)
{
  __shared__ unsigned long long barriers[64];
  const unsigned address = __cvta_generic_to_shared(&barriers[object]);
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(address));
}

__device__ inline void transpose(unsigned /*iteration*/)
{
  unsigned fragment = 0;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(fragment));
}

__device__ inline void set_registers(unsigned /*iteration*/)
{
  asm volatile("setmaxnreg.dec.sync.aligned.u32 64;");
}

__device__ inline void sync_block(unsigned /*iteration*/)
{
  __syncthreads();
}

__device__ inline void sync_lanes(unsigned /*iteration*/, unsigned mask)
{
  __syncwarp(mask);
}

// A macro, since all the kernels that break a barrier's count in one function would share one warning.
// NOLINTNEXTLINE(readability-identifier-naming)
#define meet(iteration, count, waits)                                                                                  \
  if (waits)                                                                                                           \
    asm volatile("bar.sync 1, %0;" : : "r"(count));                                                                    \
  else                                                                                                                 \
    asm volatile("bar.arrive 1, %0;" : : "r"(count))

__device__ inline void store(unsigned /*iteration*/, unsigned slot)
{
  __shared__ unsigned slots[64];
  slots[slot] = (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
}

static __device__ unsigned finished;

__device__ inline void finish_kernel()
{
  atomicAdd(&finished, 1);
}

#endif // CUDA_WARP_TEST_FOR_LINTER_CUH
