// Inline PTX that is the same for the linter and for a GPU.

#ifndef CUDA_WARP_TEST_REGISTERS_CUH
#define CUDA_WARP_TEST_REGISTERS_CUH

#include "inputs.cuh"
#include "scalar_instructions.cuh"
#include <cuda_warp/linear.cuh>

// NOLINTNEXTLINE(bugprone-macro-parentheses): a launch names its kernel bare.
#define LAUNCH(kernel, shape, in, known) kernel<<<(in).blocks, shape>>>((in).n, (in).m, (in).data, known)

__device__ inline unsigned lane_register()
{
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__device__ inline unsigned lanes_below()
{
  unsigned lanes = 0;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes;
}

__device__ inline unsigned x_register()
{
  unsigned x = 0;
  asm("mov.u32 %0, %%tid.x;" : "=r"(x));
  return x;
}

__device__ inline bool elect()
{
  unsigned is_elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(is_elected));
  return is_elected != 0;
}

#endif // CUDA_WARP_TEST_REGISTERS_CUH
