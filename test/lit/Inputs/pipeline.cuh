// One-instruction wrappers for the tests of order.
#pragma once
#include "instructions.cuh"

__device__ inline void expect(uint64_t *barrier, uint32_t bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)), "r"(bytes));
}
__device__ inline bool peek(uint64_t *barrier, uint32_t parity) {
  uint32_t over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(over) : "r"(shared_address(barrier)), "r"(parity));
  return over;
}
__device__ inline void arrive_in(uint32_t block, uint64_t *barrier) {
  asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [far]; }"
               ::"r"(shared_address(barrier)), "r"(block));
}
__device__ inline void meet(uint32_t number, uint32_t threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(number), "r"(threads));
}
__device__ inline void signal(uint32_t number, uint32_t threads) {
  asm volatile("barrier.arrive %0, %1;" ::"r"(number), "r"(threads));
}
__device__ inline void meet_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;"); }
__device__ inline uint32_t block_rank() {
  uint32_t rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// An mbarrier that the whole block may use on return.
template <int Tag = 0> __device__ uint64_t *ready_barrier(uint32_t count) {
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialize(&barrier, count);
  __syncthreads();
  return &barrier;
}
