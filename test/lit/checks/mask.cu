// Member masks that do not match their callers, and those that do.
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: %{coverage} %s -- %{nvcc} | %{verdicts} %s
// PROVED: from_active_mask from_ballot from_known_ballot meet_in_both_arms others_exited
// PROVED: short_warp_checks_its_source short_warp_result_unused short_warp_scan sub_warp tiles
// UNDECIDED: any_size ladder_under_ballot row_per_warp
#include "instructions.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// CHECK: :[[@LINE+1]]:{{.*}} the mask 0x0000ffff of '__ballot_sync' leaves out its own callers, lanes 16-31 of warp 0 {{.*}} [cuda-warp-mask]
__global__ void outside_mask(int *out) { *out = __ballot_sync(0xffff, out[threadIdx.x]); }
// CHECK: :[[@LINE+1]]:{{.*}} selects 1 thread {{.*}} also waits for lanes 1-31 of warp 0 [cuda-warp-mask]
__global__ void shuffle_by_leader(int *out) { if (threadIdx.x == 0) *out = __shfl_sync(~0u, *out, 0); }
// CHECK: :[[@LINE+1]]:{{.*}} 'elect.sync' {{.*}} [cuda-warp-mask]
__global__ void election_by_leader(int *out) { if (threadIdx.x % 32 == 0 && elected()) *out = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} '__syncwarp' {{.*}} [cuda-warp-mask]
__global__ void half_warp_waits(int *out) { if (threadIdx.x % 32 < 16) __syncwarp(); out[threadIdx.x] = 1; }

__device__ int warp_sum(int value) {
  // CHECK: :[[@LINE+1]]:{{.*}} '__shfl_down_sync' reads lanes that take no part in it {{.*}} [cuda-warp-mask]
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);
  return value;
}
// CHECK: :[[@LINE+1]]:{{.*}} note: the value is used here
__global__ void short_warp(int *out) { int sum = warp_sum(out[threadIdx.x]); if (threadIdx.x % 32 == 0) atomicAdd(out, sum); }
__global__ void short_warp_result_unused(int *out) { int sum = warp_sum(out[threadIdx.x]); if (threadIdx.x == 0) *out = sum; }
__global__ void short_warp_checks_its_source(int *out) {
  int sum = out[threadIdx.x];
  for (int step = 16; step; step /= 2) {
    int other = __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x + step < blockDim.x) sum += other;
  }
  if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum;
}
__global__ void short_warp_scan(int *out) {
  int sum = out[threadIdx.x];
  for (int step = 1; step < 32; step *= 2) sum += __shfl_up_sync(~0u, sum, step) * (threadIdx.x % 32 >= step);
  out[threadIdx.x] = sum;
}

__device__ int ladder(unsigned mask, int value) {
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(mask, value, step);
  return value;
}
__global__ void ladder_under_ballot(int *out) {
  unsigned mask = __ballot_sync(~0u, threadIdx.x < 20);
  if (threadIdx.x < 20) out[threadIdx.x] = ladder(mask, out[threadIdx.x]);
}
// CHECK: :[[@LINE+1]]:{{.*}} reads lanes that take no part in it {{.*}} used by lanes 8-15 of warp 0 [cuda-warp-mask]
__global__ void past_its_half(int *out) { if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(0xffff, *out, 8); }
__global__ void any_size(int *out) { *out = ladder(~0u, out[threadIdx.x]); }
__global__ __launch_bounds__(64) void row_per_warp(int *out) { if (threadIdx.y == 0) *out = __any_sync(~0u, *out); }
void launch_by_table(int *out, int threads) {
  row_per_warp<<<1, dim3(threads, *out)>>>(out);
  ladder_under_ballot<<<1, 32>>>(out);
  past_its_half<<<1, 32>>>(out);
  switch (threads) {
  case 32: any_size<<<1, threads>>>(out); break;
  case 16: any_size<<<1, threads>>>(out); break;
  }
}

__global__ void sub_warp(int *out) {
  unsigned half = threadIdx.x & 16 ? 0xffff0000 : 0xffff;
  out[threadIdx.x] = __shfl_xor_sync(half, out[threadIdx.x], 1);
  if (threadIdx.x < 8) out[threadIdx.x] = __reduce_add_sync(0xff, out[threadIdx.x]);
}
__global__ void from_ballot(int *out) {
  bool wanted = out[threadIdx.x] > 0;
  unsigned mask = __ballot_sync(~0u, wanted);
  if (wanted) out[threadIdx.x] = __shfl_sync(mask, 1, __ffs(mask) - 1);
}
__global__ void from_known_ballot(int *out) {
  unsigned mask = __ballot_sync(~0u, threadIdx.x < 20);
  if (threadIdx.x < 20) out[threadIdx.x] = __any_sync(mask, out[threadIdx.x]);
}
__global__ void from_active_mask(int *out) { if (threadIdx.x % 3) out[threadIdx.x] = __all_sync(__activemask(), 1); }
__global__ void others_exited(int *out) { if (threadIdx.x % 32 >= 16) return; out[threadIdx.x] = __ballot_sync(~0u, 1); }
__global__ void meet_in_both_arms(int *out) {
  if (threadIdx.x % 2) { out[0] = 1; __syncwarp(); } else { __syncwarp(); out[1] = out[0]; }
  out[2] = 0;
}
__global__ void tiles(int *out) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (tile.meta_group_rank() == 1) out[threadIdx.x] = cg::reduce(tile, out[threadIdx.x], cg::plus<int>());
  if (out[threadIdx.x]) cg::coalesced_threads().sync();
}

void launch(int *out) {
  for (auto kernel : {outside_mask, shuffle_by_leader, election_by_leader, half_warp_waits, sub_warp, from_ballot,
                      from_known_ballot, from_active_mask, others_exited, meet_in_both_arms, tiles})
    kernel<<<1, 64>>>(out);
  for (auto kernel : {short_warp_result_unused, short_warp, short_warp_checks_its_source, short_warp_scan})
    kernel<<<1, 48>>>(out);
}
