// With no launch in sight, a fault must hold in every block that the kernel allows.
// RUN: %{tidy-who} %s -- %{cuda} %{sm100} | %{expect} %s
// RUN: %{coverage} %{who} %s -- %{nvcc} | %{verdicts} %s
// PROVED: asserted_flat asserted_total trapped sized_by_cub
// CHECKED: fills_bounds below_bounds counted
// UNDECIDED: one_thread half_a_warp rows_in_bounds
#include "instructions.cuh"
#include <cub/block/block_reduce.cuh>

#define FIRST_WARP_ALLOCATES if (threadIdx.x < 32) allocate();
#define MEET(count) asm volatile("bar.sync 1, " #count ";" ::: "memory");

// CHECK: :[[@LINE+2]]:{{.*}} of a 384x1x1 block{{.*}} [cuda-warp-mask]
// CHECK: note: no launch is in sight; assuming blocks of 384x1x1, which its launch bounds suggest; no other block
template <int A, int B> __global__ __launch_bounds__(A + B) void stub(int *out) { if (threadIdx.x == 0) *out = __shfl_sync(~0u, 1, 1); __syncthreads(); }
void *address = (void *)stub<128, 256>;

// CHECK: :[[@LINE+2]]:{{.*}} of a 32x4x1 block{{.*}} [cuda-warp-linear]
// CHECK: note: no launch is in sight; assuming blocks of 32x4x1, which the kernel asserts
__global__ void asserted_rows() { assert(blockDim.x == 32 && blockDim.y == 4 && blockDim.z == 1); FIRST_WARP_ALLOCATES }

// CHECK: :[[@LINE+4]]:{{.*}} of a 32x2x1 block{{.*}} [cuda-warp-linear]
// CHECK: note: no launch is in sight; assuming blocks of 32x2x1, which its CUB primitive is declared for
__global__ void rows_by_cub(int *out) {
  *out = cub::BlockReduce<int, 32, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 2>().Sum(1);
  FIRST_WARP_ALLOCATES
}

// CHECK: :[[@LINE+2]]:{{.*}} [cuda-warp-participation]
// CHECK: note: no launch is in sight; assuming blocks of 1024x1x1, as an example; no other block
__global__ void wrong_in_any_block() { if (threadIdx.x == 0) allocate(); }

// Each of these is right in some block that it allows.
__global__ void asserted_flat() { assert(blockDim.x == 32); allocate(); }
__global__ void asserted_total() { __builtin_assume(blockDim.x == 96); MEET(96) }
__global__ void trapped() { if (blockDim.x != 64) __trap(); MEET(64) }
__global__ void sized_by_cub(int *out) { *out = cub::BlockReduce<int, 128>().Sum(1); MEET(128) }
__global__ __launch_bounds__(256) void fills_bounds() { FIRST_WARP_ALLOCATES }
__global__ __launch_bounds__(1024) void below_bounds() { allocate(); }
__global__ void counted() { if (threadIdx.x < 32) asm volatile("bar.arrive 1, 160;"); else MEET(160) }
__global__ void one_thread() { __shared__ uint64_t barrier; initialize(&barrier); }
__global__ void half_a_warp(int *out) { *out = __shfl_xor_sync(0xffff, *out, 1); }
__global__ __launch_bounds__(128) void rows_in_bounds() { if (threadIdx.y == 0) allocate(); }
