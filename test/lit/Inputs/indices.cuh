// Index helpers that live in another header than the kernels that use them.
#pragma once

__device__ inline unsigned x_warp() { return threadIdx.x >> 5; }
__device__ inline bool x_leader() { return threadIdx.x == 0; }
__device__ inline unsigned linear_thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
