// The block-reduction forms of an x-only index, and their look-alikes.
// RUN: %{tidy-who} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: %{coverage} %{who} %s -- %{nvcc} | %{verdicts} %s
// PROVED: added_atomically declared_right one_per_row rows_take_turns slot_by_row source_within_row
#include "indices.cuh"
#include <cub/block/block_reduce.cuh>

__device__ int warp_sum(int value) {
  for (int step = 16; step; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__global__ void slot_by_x(int *data) {
  __shared__ int partial[32];
  int sum = warp_sum(data[linear_thread()]);
  // CHECK: :[[@LINE+1]]:30: warning: 4 warps of a 32x4x1 block store their values to one shared slot, {{.*}} [cuda-warp-linear]
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
}
__global__ void leader_by_x(int *data) {
  __shared__ int total;
  int sum = warp_sum(data[linear_thread()]);
  // CHECK: :[[@LINE+1]]:{{.*}} one shared slot, {{.*}} [cuda-warp-linear]
  if (threadIdx.x == 0) total = sum;
}
__global__ void tree_by_x(int *data) {
  __shared__ int values[128];
  // CHECK: :[[@LINE+1]]:{{.*}} one shared slot, {{.*}} [cuda-warp-linear]
  values[threadIdx.x] = data[linear_thread()];
}
__global__ void slot_by_row(int *data) {
  __shared__ int partial[4];
  int sum = warp_sum(data[linear_thread()]);
  if (threadIdx.x == 0) partial[threadIdx.y] = sum;
}
__global__ void rows_store_the_same(int *data) {
  __shared__ int column[32], flag;
  column[threadIdx.x] = data[blockIdx.x * 32 + threadIdx.x];
  if (threadIdx.x == 0) flag = 0;
}
__global__ void rows_take_turns(int *data) {
  __shared__ int column[32];
  for (int row = 0; row < blockDim.y; ++row) {
    if (threadIdx.y == row) column[threadIdx.x] += data[linear_thread()];
    __syncthreads();
  }
}
__global__ void added_atomically(int *data) {
  __shared__ int total;
  int sum = warp_sum(data[linear_thread()]);
  if (threadIdx.x == 0) atomicAdd(&total, sum);
}

__global__ void source_by_x(int *data) {
  int lane = threadIdx.x % 32;
  // CHECK: :[[@LINE+1]]:{{.*}} the source lane of '__shfl_sync' is built from threadIdx.x alone, {{.*}} [cuda-warp-linear]
  data[linear_thread()] = __shfl_sync(~0u, data[linear_thread()], lane ^ 1);
}
__global__ void source_within_row(int *data) {
  data[linear_thread()] = __shfl_sync(~0u, data[linear_thread()], (threadIdx.x % 32) ^ 1, 16);
}

template <class Reduce> __device__ int block_sum(typename Reduce::TempStorage &storage) { return Reduce(storage).Sum(1); }
template <int X, int Y> using Reduce = cub::BlockReduce<int, X, cub::BLOCK_REDUCE_WARP_REDUCTIONS, Y>;
__global__ void declared_flat(int *out) {
  __shared__ Reduce<128, 1>::TempStorage storage;
  // CHECK: :[[@LINE+1]]:{{.*}} 'cub::BlockReduce::Sum' is declared for 128x1x1 threads, but runs in a 32x4x1 block [cuda-warp-linear]
  *out = block_sum<Reduce<128, 1>>(storage);
}
__global__ void declared_right(int *out) { __shared__ Reduce<32, 4>::TempStorage storage; *out = block_sum<Reduce<32, 4>>(storage); }
__global__ void one_per_row(int *out) {
  __shared__ Reduce<32, 1>::TempStorage storage[4];
  out[threadIdx.y] = block_sum<Reduce<32, 1>>(storage[threadIdx.y]);
}

void launch(int *data) {
  for (auto kernel : {slot_by_x, leader_by_x, tree_by_x, slot_by_row, rows_store_the_same, rows_take_turns, added_atomically,
                      source_by_x, declared_flat, declared_right, one_per_row})
    kernel<<<1, dim3(32, 4)>>>(data);
  slot_by_x<<<1, 128>>>(data);
  source_by_x<<<1, dim3(16, 8)>>>(data);
  source_within_row<<<1, dim3(16, 8)>>>(data);
}
