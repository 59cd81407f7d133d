// A launched kernel that cannot be looked at is reported, with the reason.
// RUN: not %{tidy-who} %s --config='{CheckOptions: {cuda-warp-linear.StepBudget: 200000}}' -- %{cuda} %{sm100} -I%{root}/include \
// RUN:   | grep -v clang-diagnostic-error | %{expect} %s
#include "instructions.cuh"
#include <cuda_warp/linear.cuh>

// CHECK: :[[@LINE+1]]:{{.*}} kernel 'broken' was not analysed: a compile error hides its code: use of undeclared identifier 'missing' [cuda-warp-unanalyzed]
__global__ void broken() { if (missing(threadIdx.x)) allocate(); }
template <class T> __device__ void helper() { typename T::type value; allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'calls_broken' {{.*}} a compile error hides its code: {{.*}} [cuda-warp-unanalyzed]
__global__ void calls_broken() { helper<int>(); }

__device__ void forever(int n) { __syncthreads(); forever(n + 1); }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'recursive' {{.*}} budget is spent [cuda-warp-unanalyzed]
__global__ void recursive() { forever(0); }
template <int N> __device__ void tree() { if constexpr (N) { tree<N - 1>(); tree<N - 1>(); } else __syncthreads(); }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'exponential' {{.*}} the step budget is spent [cuda-warp-unanalyzed]
__global__ void exponential() { tree<40>(); }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'jumps_back' {{.*}} a goto that jumps back{{.*}} [cuda-warp-unanalyzed]
__global__ void jumps_back() { again: __syncthreads(); if (clock() % 2) goto again; }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'for_a_jit' {{.*}} never instantiates it [cuda-warp-unanalyzed]
template <int N> CUDA_WARP_BLOCK_SHAPE(32, 4, 1) __global__ void for_a_jit() { allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} kernel 'not_launched' {{.*}} a compile error hides its code: {{.*}} [cuda-warp-unanalyzed]
__global__ void not_launched() { missing(); }

// None of these hides anything.
__global__ void run_time_condition() { if (clock() % 2) allocate(); }
__global__ void jumps_ahead() { if (threadIdx.x >= 32) goto done; allocate(); done:; }
__global__ void long_loop() { for (long i = 0; i < 1L << 40; ++i) __syncthreads(); }

__global__ void elsewhere();
void launch() {
  for (auto kernel : {broken, calls_broken, recursive, exponential, jumps_back, run_time_condition, jumps_ahead, long_loop})
    kernel<<<1, 64>>>();
  // CHECK: :[[@LINE+1]]:{{.*}} kernel 'elsewhere' {{.*}} its definition is not in this unit [cuda-warp-unanalyzed]
  elsewhere<<<1, 64>>>();
}

// CHECK: :[[@LINE+1]]:{{.*}} a kernel launch was not analysed: a compile error {{.*}} [cuda-warp-unanalyzed]
void broken_launch() { long_loop<<<1, unknown_block>>>(); }
