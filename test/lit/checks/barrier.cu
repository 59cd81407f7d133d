// Barriers that their threads cannot complete, and those that they can.
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: %{coverage} %s -- %{nvcc} | %{verdicts} %s
// PROVED: arrives_twice copies_arrive one_per_warpgroup others_exit others_finish released_by_warps
// PROVED: reused_after_a_block_barrier sides_add_up uniform_test warps_counted
// CHECKED: groups_take_turns peers_arrive
// UNDECIDED: arrives_in_a_loop run_time_test unaligned_in_each_arm unseen_code_arrives
#include "instructions.cuh"
#include <cuda/barrier>
#include <cuda/ptx>

// CHECK: :[[@LINE+1]]:{{.*}} selects 2 warps {{.*}} '__syncthreads' also waits for the 192 other threads that did not exit [cuda-warp-barrier]
__global__ void some_threads(int *out) { if (threadIdx.x < 64) __syncthreads(); out[threadIdx.x] = 1; }
// CHECK: :[[@LINE+1]]:{{.*}} must be the same instruction for the whole block, {{.*}} [cuda-warp-barrier]
__global__ void one_in_each_arm(int *out) { if (threadIdx.x < 64) __syncthreads(); else __syncthreads(); }
__global__ void others_spin(int *out) {
  if (threadIdx.x >= 64) { while (atomicAdd(out, 0) == 0) {} }
  // CHECK: :[[@LINE-1]]:{{.*}} [cuda-warp-barrier]
  else { __syncthreads(); *out = 1; }
}
__global__ void uneven_loop(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-barrier]
  for (int i = threadIdx.x; i < 300; i += blockDim.x) __syncthreads();
  out[threadIdx.x] = 1;
}
__global__ void others_exit(int *out) { if (threadIdx.x >= 64) return; __syncthreads(); *out = 1; }
__global__ void others_finish(int *out) { if (threadIdx.x < 64) { __syncthreads(); *out = 1; } }
__global__ void uniform_test(int *out) { if (blockIdx.x % 2) __syncthreads(); else __syncthreads(); *out = 1; }
__global__ void run_time_test(int *out) { if (out[threadIdx.x]) __syncthreads(); *out = 1; }
__global__ void unaligned_in_each_arm(int *) { if (threadIdx.x < 64) __barrier_sync(0); else __barrier_sync(0); }

#define ARRIVE(id, count) asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(count))
#define SYNC(id, count) asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(count))
// CHECK: :[[@LINE+1]]:{{.*}} 'bar.sync' counts 256 threads, but its arriving and waiting sides add up to 160 {{.*}} [cuda-warp-barrier]
__global__ void sides_too_small(int *) { if (threadIdx.x < 32) ARRIVE(1, 256); else if (threadIdx.x >= 128) SYNC(1, 256); }
// CHECK: :[[@LINE+1]]:{{.*}} counts 128 threads, {{.*}} add up to 256 {{.*}} [cuda-warp-barrier]
__global__ void sides_too_large(int *) { if (threadIdx.x < 128) ARRIVE(1, 128); else SYNC(1, 128); }
// CHECK: :[[@LINE+1]]:{{.*}} counts 4 threads, {{.*}} [cuda-warp-barrier]
__global__ void counted_in_warps(int *) { if (threadIdx.x < 128) SYNC(1, 4); }
// CHECK: :[[@LINE+1]]:{{.*}} 'bar.arrive' counts 256 threads, {{.*}} add up to 128 {{.*}} [cuda-warp-barrier]
__global__ void sides_disagree(int *) { if (threadIdx.x < 128) ARRIVE(1, 256); else SYNC(1, 128); }
__global__ void sides_add_up(int *out) {
  for (int i = 0; i < *out; ++i) {
    if (threadIdx.x < 32) { ARRIVE(1, 160); SYNC(2, 160); }
    else if (threadIdx.x >= 128) { SYNC(1, 160); ARRIVE(2, 160); }
  }
}
__global__ void one_per_warpgroup(int *) { SYNC(1 + threadIdx.x / 128, 128); }
__global__ void reused_after_a_block_barrier(int *) {
  if (threadIdx.x < 128) SYNC(1, 128);
  __syncthreads();
  if (threadIdx.x >= 128) SYNC(1, 128);
}
__global__ void groups_take_turns(int *) {
  __shared__ uint64_t first_is_done;
  if (threadIdx.x == 0) initialize(&first_is_done, 128);
  __syncthreads();
  if (threadIdx.x >= 128) await(&first_is_done);
  SYNC(1, 128);
  if (threadIdx.x < 128) arrive(&first_is_done);
}

template <int Count, class Body> __device__ void with_barrier(Body body) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, Count);
  __syncthreads();
  body(&barrier);
  await(&barrier);
}
// CHECK: :[[@LINE+1]]:{{.*}} the mbarrier gets 256 arrivals per phase, but its count is 8 [cuda-warp-barrier]
__global__ void threads_arrive(int *) { with_barrier<8>([](uint64_t *b) { arrive(b); }); }
// CHECK: :[[@LINE+1]]:{{.*}} the mbarrier gets 8 arrivals per phase, but its count is 256 [cuda-warp-barrier]
__global__ void warps_arrive(int *) { with_barrier<256>([](uint64_t *b) { if (elected()) arrive(b); }); }
__global__ void warps_counted(int *) { with_barrier<8>([](uint64_t *b) { if (threadIdx.x % 32 == 0) arrive(b); }); }
__global__ void arrives_twice(int *) { with_barrier<2>([](uint64_t *b) { if (threadIdx.x == 0) { arrive(b); arrive(b); } }); }
__global__ void arrives_in_a_loop(int *n) {
  with_barrier<4>([=](uint64_t *b) { for (int i = 0; i < *n; ++i) if (threadIdx.x == 0) arrive(b); });
}
__global__ void __cluster_dims__(2) peers_arrive(int *) {
  with_barrier<2>([](uint64_t *b) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
    if (threadIdx.x) return;
    arrive(b);
    asm volatile("{ .reg .b32 r; mapa.shared::cluster.u32 r, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [r]; }"
                 ::"r"(shared_address(b)), "r"(blockIdx.x ^ 1));
  });
}
__global__ void copies_arrive(int *) {
  with_barrier<257>([](uint64_t *b) {
    if (threadIdx.x == 0) arrive(b);
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(b)));
  });
}
__device__ void elsewhere(uint64_t *);
__global__ void unseen_code_arrives(int *) { with_barrier<2>([](uint64_t *b) { if (threadIdx.x == 0) arrive(b); elsewhere(b); }); }

template <int Count> __global__ void wrapped(int *) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, Count);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} gets 256 arrivals per phase, but its count is 8 [cuda-warp-barrier]
  barrier.arrive_and_wait();
}

__global__ void pipeline(int *tiles) {
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) { initialize(full + threadIdx.x, 1); initialize(empty + threadIdx.x, 4); }
  __syncthreads();
  for (int t = 0; t < *tiles; ++t) {
    if (threadIdx.x == 0) { await(empty + t % 2, (t / 2 & 1) ^ 1); arrive(full + t % 2); }
    // CHECK: :[[@LINE+1]]:{{.*}} gets 128 arrivals per phase, but its count is 4 [cuda-warp-barrier]
    if (threadIdx.x >= 128) { await(full + t % 2, t / 2 & 1); arrive(empty + t % 2); }
  }
}

template <int Count> __device__ void release_by_warps(int *tiles) {
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x < 2) { initialize(full + threadIdx.x, 1); initialize(empty + threadIdx.x, Count); }
  __syncthreads();
  for (int t = 0; t < *tiles; ++t) {
    if (threadIdx.x == 0) { await(empty + t % 2, (t / 2 & 1) ^ 1); arrive(full + t % 2); }
    // CHECK: :[[@LINE+1]]:{{.*}} gets 4 arrivals per phase, but its count is 128 [cuda-warp-barrier]
    if (threadIdx.x >= 128) { await(full + t % 2, t / 2 & 1); if (elected()) arrive(empty + t % 2); }
  }
}

__global__ void released_by_warps(int *tiles) { release_by_warps<4>(tiles); }
__global__ void counted_in_threads(int *tiles) { release_by_warps<128>(tiles); }

void launch(int *out) {
  peers_arrive<<<2, 256>>>(out);
  for (auto kernel : {reused_after_a_block_barrier, sides_disagree, released_by_warps, counted_in_threads})
    kernel<<<1, 256>>>(out);
  for (auto kernel : {some_threads, one_in_each_arm, others_spin, uneven_loop, others_exit, others_finish, uniform_test,
                      run_time_test, unaligned_in_each_arm, sides_too_small, sides_too_large, counted_in_warps, sides_add_up,
                      one_per_warpgroup, groups_take_turns, threads_arrive, warps_arrive, warps_counted, arrives_twice,
                      arrives_in_a_loop, copies_arrive, unseen_code_arrives, wrapped<256>, wrapped<8>, pipeline})
    kernel<<<1, 256>>>(out);
}
