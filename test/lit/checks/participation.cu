// Contracts that are broken in a flat block, and their look-alikes.
// RUN: %{tidy-who} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: %{coverage} %{who} %s -- %{nvcc} | %{verdicts} %s
// PROVED: after_warps_exit barrier_per_lane barrier_per_warp commit_sized_for_two freed_by_another_warp
// PROVED: one_allocator_twice role_that_another_site_covers second_warpgroup
// UNDECIDED: right_for_one_width same_count_in_each_role
#include "instructions.cuh"

// CHECK: :[[@LINE+1]]:{{.*}} 'threadIdx.x == 0' selects 1 thread of a 256x1x1 block, but 'tcgen05.alloc' must run on exactly one full warp [cuda-warp-participation]
__global__ void allocated_by_one_thread() { if (threadIdx.x == 0) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.alloc' {{.*}} [cuda-warp-participation]
__global__ void allocated_by_elected() { if (threadIdx.x < 32 && elected()) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} selects 32 threads in 2 warps {{.*}} [cuda-warp-participation]
__global__ void straddles_two_warps() { if (threadIdx.x >= 16 && threadIdx.x < 48) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} 8 warps of a 256x1x1 block get here, but 'tcgen05.dealloc' {{.*}} [cuda-warp-participation]
__global__ void freed_by_all() { release(); }
__global__ void freed_by_another_warp() { if (threadIdx.x < 32) allocate(); else if (threadIdx.x < 64) release(); }

__global__ void two_allocators() {
  if (threadIdx.x / 32 == 0) allocate();
  // CHECK: :[[@LINE+1]]:{{.*}} warp 1 {{.*}} after warp 0 did, {{.*}} [cuda-warp-participation]
  if (threadIdx.x / 32 == 1) allocate();
}
__global__ void one_allocator_twice() { if (threadIdx.x / 32 == 2) { allocate(); allocate(); } }

// CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-participation]
__global__ void initialised_by_all() { __shared__ uint64_t barrier; initialize(&barrier); }
// CHECK: :[[@LINE+1]]:{{.*}} selects 8 threads in 8 warps {{.*}} [cuda-warp-participation]
__global__ void one_leader_per_warp() { __shared__ uint64_t barrier; if (elected()) initialize(&barrier); }
__global__ void barrier_per_warp() { __shared__ uint64_t barriers[8]; if (elected()) initialize(barriers + threadIdx.x / 32); }
__global__ void barrier_per_lane() { __shared__ uint64_t barriers[8]; if (threadIdx.x < 8) initialize(barriers + threadIdx.x); }

__global__ void copies(char *from, const int *offsets) {
  __shared__ uint64_t barrier;
  __shared__ char tile[512];
  // CHECK: :[[@LINE+1]]:{{.*}} selects 1 warp {{.*}} 'cp.async.bulk' {{.*}} [cuda-warp-participation]
  if (threadIdx.x < 32) bulk_copy(tile, from + 16 * blockIdx.x, &barrier);
  if (threadIdx.x < 32) bulk_copy(tile + 16 * threadIdx.x, from, &barrier);
  if (threadIdx.x < 32) bulk_copy(tile + offsets[threadIdx.x], from, &barrier);
}

__global__ void tensor_stores(char *map) {
  __shared__ char tile[512];
#define STORE(op) asm volatile(op " [%0, {0}], [%1];" ::"l"(map), "r"(shared_address(tile)))
  if (threadIdx.x < 32) STORE("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group");
  // CHECK: :[[@LINE+1]]:{{.*}} selects 2 warps {{.*}} 'cp.async.bulk.tensor' {{.*}} [cuda-warp-participation]
  if (threadIdx.x < 64) STORE("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group");
  // CHECK: :[[@LINE+1]]:{{.*}} selects 1 warp {{.*}} 'cp.reduce.async.bulk' {{.*}} [cuda-warp-participation]
  if (threadIdx.x < 32) STORE("cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group");
}

__global__ void commit_sized_for_two() {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, 2);
  __syncthreads();
  if (threadIdx.x % 128 == 0)
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"r"(shared_address(&barrier)));
}

// CHECK: :[[@LINE+1]]:{{.*}} 'ldmatrix' must run on whole warps [cuda-warp-participation]
__global__ void after_lanes_exit() { __shared__ char rows[512]; if (threadIdx.x >= 240) return; load_matrix(rows); }
__global__ void after_warps_exit() { __shared__ char rows[512]; if (threadIdx.x >= 224) return; load_matrix(rows); }
// CHECK: :[[@LINE+1]]:{{.*}} with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void after_bounds_check(int n) { __shared__ char rows[512]; if (threadIdx.x >= n) return; load_matrix(rows); }
// CHECK: :[[@LINE+1]]:{{.*}} 48 threads in 2 warps of a 48x1x1 block get here, {{.*}} [cuda-warp-participation]
__global__ void in_short_warp() { __shared__ char rows[512]; load_matrix(rows); }

// CHECK: :[[@LINE+1]]:{{.*}} 'setmaxnreg' {{.*}} [cuda-warp-participation]
__global__ void unaligned_warpgroup() { if (threadIdx.x >= 32 && threadIdx.x < 160) give_up_registers(); }
__global__ void same_count_in_each_role() { if (threadIdx.x < 32) give_up_registers(); else if (threadIdx.x < 128) give_up_registers(); }
__global__ void other_count_in_each_role() {
  // CHECK: :[[@LINE+1]]:{{.*}} selects 1 warp {{.*}} 'setmaxnreg' {{.*}} [cuda-warp-participation]
  if (threadIdx.x < 32) give_up_registers();
  else asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(232));
}
__global__ void second_warpgroup() { if (threadIdx.x >= 128) give_up_registers(); }

__global__ void leader_outside_role() {
  __shared__ uint64_t barrier;
  if (threadIdx.x / 32 == 1)
    // CHECK: :[[@LINE+1]]:{{.*}} 'threadIdx.x == 0' selects no thread {{.*}} 'mbarrier.init' never runs [cuda-warp-participation]
    if (threadIdx.x == 0) initialize(&barrier);
}
__global__ void role_that_another_site_covers() {
  if (threadIdx.x / 32 == 8) allocate();
  else if (threadIdx.x / 32 == 0) allocate();
}
template <int Warp> __global__ void switched_off() { if (Warp >= 0 && threadIdx.x / 32 == Warp) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.alloc' {{.*}} [cuda-warp-participation]
__global__ void wrong_for_any_width() { if (threadIdx.x == 0) allocate(); }
__global__ void right_for_one_width() { allocate(); }

void launch(int n, char *from, int *offsets) {
  for (auto kernel : {allocated_by_one_thread, allocated_by_elected, straddles_two_warps, freed_by_all,
                      freed_by_another_warp, two_allocators, one_allocator_twice, initialised_by_all, one_leader_per_warp,
                      barrier_per_warp, barrier_per_lane, commit_sized_for_two, after_lanes_exit, after_warps_exit,
                      unaligned_warpgroup, second_warpgroup, leader_outside_role, role_that_another_site_covers,
                      switched_off<-1>, same_count_in_each_role, other_count_in_each_role})
    kernel<<<1, 256>>>();
  copies<<<1, 256>>>(from, offsets);
  tensor_stores<<<1, 256>>>(from);
  after_bounds_check<<<1, 256>>>(n);
  in_short_warp<<<1, 48>>>();
  wrong_for_any_width<<<1, n>>>();
  right_for_one_width<<<1, n>>>();
}
