// What does and does not end a round of counting, in clusters and groups too.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// UNDECIDED: turns_by_a_flag
// PROVED: coalesced_under_a_guard initialised_again one_wide_tile peeks_between_arrivals whole_cluster
// CHECKED: arrives_and_then_waits barrier_chosen_by_data warps_take_turns
#include "instructions.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__device__ bool peek(uint64_t *barrier) {
  unsigned over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
               : "=r"(over) : "r"(shared_address(barrier)));
  return over;
}
__global__ void peeks_between_arrivals(int *out) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 256);
  __syncthreads();
  arrive(&barrier);
  out[threadIdx.x] = peek(&barrier);
  arrive(&barrier);
  await(&barrier);
}
__global__ void initialised_again(int *) {
  __shared__ uint64_t barrier;
  for (int count : {128, 1}) {
    if (threadIdx.x == 0) initialize(&barrier, count);
    cg::this_cluster().sync();
    if (threadIdx.x < count) arrive(&barrier);
    await(&barrier);
    cg::this_cluster().sync();
  }
}
__global__ void barrier_chosen_by_data(int *choice) {
  __shared__ uint64_t barriers[2];
  uint64_t *chosen = *choice ? &barriers[0] : &barriers[1];
  if (threadIdx.x == 0) initialize(chosen, 128);
  __syncthreads();
  arrive(chosen);
  await(chosen);
}
__global__ void arrives_and_then_waits(int *) {
  asm volatile("bar.arrive 1, 160;");
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 160;");
}
__global__ void toolkit_calls_between(int *out) {
  __shared__ uint64_t barrier;
  __shared__ int tile[128];
  if (threadIdx.x == 0) initialize(&barrier, 4);
  cudaGridDependencySynchronize();
  cg::memcpy_async(cg::this_thread_block(), tile, out, sizeof tile);
  cg::wait(cg::this_thread_block());
  // CHECK: :[[@LINE+1]]:{{.*}} gets 128 arrivals per phase, but its count is 4 [cuda-warp-barrier]
  arrive(&barrier);
  await(&barrier);
}

// A wait that all warps pass alike gives them no turns.
__global__ void warps_arrive_after_a_wait(int *) {
  __shared__ uint64_t full, empty;
  if (threadIdx.x == 0) initialize(&full, 1), initialize(&empty, 1);
  __syncthreads();
  if (threadIdx.x == 0) arrive(&full);
  await(&full);
  // CHECK: :[[@LINE+1]]:{{.*}} gets 4 arrivals per phase, but its count is 1 [cuda-warp-barrier]
  if (threadIdx.x % 32 == 0) arrive(&empty);
}
__global__ void warps_take_turns(int *) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 1);
  __syncthreads();
  if (threadIdx.x == 32) await(&barrier);
  if (threadIdx.x == 0 || threadIdx.x == 32) arrive(&barrier);
}
__global__ void turns_by_a_flag(int *flag) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 1);
  __syncthreads();
  if (threadIdx.x == 32) while (atomicAdd(flag, 0) == 0) {}
  if (threadIdx.x == 0 || threadIdx.x == 32) arrive(&barrier);
  if (threadIdx.x == 0) atomicAdd(flag, 1);
}
__global__ void sites_leave_a_rest(int *) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 129);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} gets 132 arrivals per phase, but its count is 129 [cuda-warp-barrier]
  if (threadIdx.x % 32 == 0) arrive(&barrier);
  arrive(&barrier);
  await(&barrier);
}
__global__ void first_phase_falls_short(int *) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 256);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} gets 128 arrivals per phase, but its count is 256 [cuda-warp-barrier]
  if (threadIdx.x < 64) arrive(&barrier), await(&barrier), arrive(&barrier);
  else arrive(&barrier), await(&barrier), arrive(&barrier);
}

__global__ void whole_cluster(int *out) { cg::this_cluster().sync(); *out = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} selects 1 warp {{.*}} 'barrier.cluster.arrive' also waits for {{.*}} [cuda-warp-barrier]
__global__ void one_warp_of_the_cluster(int *out) { if (threadIdx.x < 32) cg::this_cluster().sync(); __syncthreads(); }
// CHECK: :[[@LINE+1]]:{{.*}} waits for every thread of the cluster to arrive, {{.*}} [cuda-warp-barrier]
__global__ void nobody_arrives(int *) { asm volatile("barrier.cluster.wait;"); }

__global__ void coalesced_under_a_guard(int *out) {
  if (threadIdx.x % 3 == 0) *out = cg::reduce(cg::coalesced_threads(), 1, cg::plus<int>());
  __syncthreads();
}
__global__ void one_wide_tile(int *out) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  if (threadIdx.x < 64) tile.sync();
  out[threadIdx.x] = 1;
}
__global__ void half_a_wide_tile(int *out) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  // CHECK: :[[@LINE+1]]:{{.*}} selects 3 warps {{.*}} [cuda-warp-{{.*}}]
  if (threadIdx.x < 96) tile.sync();
  out[threadIdx.x] = 1;
}

void launch(int *out) {
  for (auto kernel : {peeks_between_arrivals, initialised_again, arrives_and_then_waits, toolkit_calls_between,
                      whole_cluster, one_warp_of_the_cluster, nobody_arrives, coalesced_under_a_guard, one_wide_tile,
                      half_a_wide_tile, warps_arrive_after_a_wait, warps_take_turns, turns_by_a_flag,
                      sites_leave_a_rest, first_phase_falls_short, barrier_chosen_by_data})
    kernel<<<1, 128>>>(out);
}
