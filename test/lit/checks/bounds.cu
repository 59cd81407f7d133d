// Collectives under a test of a size, and the look-alikes that no size breaks.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// A site that some input breaks is not proved, even with the check off.
// RUN: cuda-warp-lint --coverage --config={} -checks=-cuda-warp-bounds %s -- %{nvcc} | %{verdicts} %s
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// PROVED: all_stay_in asserts_whole_warps broadcast_from_a_live_lane exit_before_a_barrier mask_from_a_ballot
// PROVED: whole_warps_leave
// UNDECIDED: first_block_asserts test_of_data writes_its_own_count
#include "instructions.cuh"
#include <cassert>
#include <cub/block/block_reduce.cuh>

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
__device__ void add_up(int value, int *out) {
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0) atomicAdd(out, value);
}

__global__ void sum_after_return(int *out, int n) {
  // CHECK: :[[@LINE+1]]:7: warning: with n = 100, in block 0, '__shfl_down_sync' reads lanes {{.*}} warp 3; keep all threads in, or state the precondition with an assert or a host test [cuda-warp-bounds]
  if (INDEX >= n) return;
  add_up(out[INDEX], out);
}
__global__ void barrier_under_bound(int *out, int n) {
  // CHECK: :[[@LINE+1]]:7: warning: with n = 100, in block 0, 'INDEX < n' selects 100 threads {{.*}} '__syncthreads' also waits for the 28 other threads {{.*}} [cuda-warp-bounds]
  if (INDEX < n) __syncthreads();
  out[INDEX] = 0;
}
__global__ void ballot_in_strided_loop(int *out, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} with n = 100, in block 0, 'i < n' {{.*}} '__ballot_sync' also waits for lanes 4-31 of warp 3; {{.*}} [cuda-warp-bounds]
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = __ballot_sync(~0u, out[i]);
  __syncthreads();
}
__global__ void matrix_load(int *out, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} with n = 100, in block 0, {{.*}} 'ldmatrix' must run on {{.*}} [cuda-warp-bounds]
  if (INDEX < n) load_matrix(out);
}
__global__ void warps_leave_a_named_barrier(int *out, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} with n = {{[0-9]+}}, in block {{[0-9]+}}, 'bar.sync' counts 128 threads, {{.*}} [cuda-warp-bounds]
  if (INDEX / 32 >= n) return;
  asm volatile("bar.sync 1, 128;");
}
__global__ void primitive_after_return(int *out, int n) {
  __shared__ cub::BlockReduce<int, 128>::TempStorage scratch;
  // CHECK: :[[@LINE+1]]:{{.*}} with n = 100, in block 0, {{.*}} 'cub::BlockReduce::Sum' needs all 128 threads; {{.*}} [cuda-warp-bounds]
  if (INDEX >= n) return;
  out[INDEX] = cub::BlockReduce<int, 128>(scratch).Sum(1);
}

__global__ void loaded_count(int *out, const int *counts) {
  // CHECK: :[[@LINE+1]]:{{.*}} with counts[0] = 100, in block {{[0-9]+}}, {{.*}} [cuda-warp-bounds]
  if (threadIdx.x >= __ldg(counts + blockIdx.x)) return;
  add_up(1, out);
}
__global__ void row_per_warp(int *out, const int *starts) {
  const int row = INDEX / 32;
  // CHECK: :[[@LINE+1]]:{{.*}} with starts[0] = 100, {{.*}} [cuda-warp-bounds]
  for (int i = starts[row] + threadIdx.x % 32; i < starts[row + 1]; i += 32) add_up(out[i], out);
}
struct Image { int *pixels; int extents[2]; bool smooths; };
__global__ void bound_in_a_struct(Image image) {
  // CHECK: :[[@LINE+1]]:{{.*}} with image.extents[1] = 100, image.smooths = 1, in block (0, 12), {{.*}} [cuda-warp-bounds]
  if (image.smooths && blockIdx.y * 8 + threadIdx.y < image.extents[1]) __syncthreads();
  image.pixels[threadIdx.x] = 0;
}

__global__ void whole_warps_leave(int *out, int n) { if (INDEX / 32 >= n) return; add_up(1, out); }
__global__ void mask_from_a_ballot(int *out, int n) {
  const unsigned mask = __ballot_sync(~0u, INDEX < n);
  if (INDEX < n) out[INDEX] = __reduce_add_sync(mask, 1);
}
__global__ void exit_before_a_barrier(int *out, int n) { if (INDEX >= n) return; __syncthreads(); out[INDEX] = 0; }
__global__ void broadcast_from_a_live_lane(int *out, int n) { if (INDEX >= n) return; out[INDEX] = __shfl_sync(~0u, *out, 0); }
__global__ void all_stay_in(int *out, int n) { add_up(INDEX < n ? out[INDEX] : 0, out); }
__global__ void asserts_whole_warps(int *out, int n) { assert(n % 32 == 0); if (INDEX >= n) return; add_up(1, out); }
__global__ void first_block_asserts(int *out, int n) {
  if (INDEX == 0) assert(n % 128 == 0);
  if (INDEX < n) __syncthreads();
  out[INDEX] = 0;
}
__global__ void test_of_data(int *out, int n) { if (out[INDEX] < n) __syncthreads(); out[INDEX] = 0; }
__global__ void writes_its_own_count(int *out, const int *) {
  if (threadIdx.x == 0) *out = 64;
  __syncthreads();
  if (threadIdx.x >= *out) return;
  add_up(1, out + 1);
}

void launch(int *out, const int *counts, int n) {
  for (auto kernel : {sum_after_return, barrier_under_bound, ballot_in_strided_loop, matrix_load,
                      warps_leave_a_named_barrier, primitive_after_return, whole_warps_leave, mask_from_a_ballot,
                      exit_before_a_barrier, broadcast_from_a_live_lane, all_stay_in, asserts_whole_warps,
                      first_block_asserts, test_of_data})
    kernel<<<(n + 127) / 128, 128>>>(out, n);
  for (auto kernel : {loaded_count, row_per_warp, writes_its_own_count})
    kernel<<<n, 128>>>(out, counts);
}
void launch(Image image) { bound_in_a_struct<<<dim3(1, (image.extents[1] + 7) / 8), dim3(32, 8)>>>(image); }
