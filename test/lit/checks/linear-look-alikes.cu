// Guards that look x-only and are right. Each site is proved, not just unreported.
// RUN: %{tidy-who} %s -- %{cuda} %{sm100} | count 0
// RUN: cuda-warp-lint %{who} --no-cache --config={} %s -- -arch=sm_100a -I%S/../Inputs 2>&1 | FileCheck %s
// CHECK: sites: {{[1-9][0-9]+}} proved, 0 faulty, 0 undecided
#include "indices.cuh"
#include "instructions.cuh"
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void x_only() { if (threadIdx.x / 32 == 0) allocate(); }
__global__ void completed() { if (threadIdx.x < 32 && threadIdx.y == 0 && threadIdx.z == 0) allocate(); }
__global__ void linear() { if (linear_thread() / 32 == 1) allocate(); }
__global__ void row_as_warp() { if (threadIdx.y == 3) allocate(); }
__global__ void run_time_row(int row) { if (threadIdx.y == row && threadIdx.x < 32) allocate(); }
__global__ void rank() { if (cg::this_thread_block().thread_rank() < 32) allocate(); }
__global__ void tile() { if (cg::tiled_partition<32>(cg::this_thread_block()).meta_group_rank() == 0) allocate(); }
__global__ void other_rows_leave() { if (threadIdx.y) return; if (x_warp() == 0) allocate(); }
__global__ void barrier_per_row() { __shared__ uint64_t barriers[4]; if (x_leader()) initialize(barriers + threadIdx.y); }
__global__ void copy_per_row(char *from) {
  __shared__ uint64_t barrier;
  __shared__ char rows[4][16];
  if (threadIdx.x == 0) bulk_copy(rows[threadIdx.y], from, &barrier);
}
__global__ void row_leader_stores(int *out) { if (threadIdx.x == 0) out[threadIdx.y] = 1; __syncthreads(); }
__global__ void whole_warps() { __shared__ char rows[512]; if (threadIdx.x < 32) load_matrix(rows); }
__global__ void related_tests(bool flat) {
  if (flat && threadIdx.y == 0) allocate();
  if (!flat && threadIdx.y == 1) allocate();
}
__global__ void tests_the_shape() { if (blockDim.y == 1 ? threadIdx.x < 32 : threadIdx.y == 0) allocate(); }
__global__ void reassigned() {
  unsigned id = threadIdx.x;
  id += blockDim.x * threadIdx.y;
  if (id < 32) allocate();
}

void launch(int n, int *out, char *from) {
  x_only<<<dim3(4, 4), 256>>>();
  x_only<<<1, dim3(16, 2)>>>();
  x_only<<<1, dim3(4, 4, 2)>>>();
  completed<<<1, dim3(64, 2, 2)>>>();
  linear<<<1, dim3(5, 7, 3)>>>();
  run_time_row<<<1, dim3(64, 4)>>>(n);
  for (auto kernel : {row_as_warp, rank, tile, other_rows_leave, barrier_per_row, whole_warps, tests_the_shape, reassigned})
    kernel<<<1, dim3(32, 4)>>>();
  tests_the_shape<<<1, 128>>>();
  copy_per_row<<<1, dim3(32, 4)>>>(from);
  row_leader_stores<<<1, dim3(32, 4)>>>(out);
  related_tests<<<1, dim3(32, 4)>>>(n);
}
