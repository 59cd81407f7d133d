// One-instruction wrappers for the checks' tests.
#pragma once
#include <cstdint>

__device__ inline uint32_t shared_address(const void *p) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(p));
}
__device__ inline void allocate() {
  __shared__ uint32_t slot;
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(shared_address(&slot)));
}
__device__ inline void release(uint32_t address = 0) {
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" ::"r"(address));
}
__device__ inline void initialize(uint64_t *barrier, uint32_t count = 1) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count));
}
__device__ inline void arrive(uint64_t *barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}
__device__ inline void await(uint64_t *barrier, uint32_t parity = 0) {
  asm volatile("{ .reg .pred over; again: mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1; @!over bra again; }"
               ::"r"(shared_address(barrier)), "r"(parity) : "memory");
}
__device__ inline void bulk_copy(void *to, const void *from, uint64_t *barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];"
               ::"r"(shared_address(to)), "l"(from), "r"(shared_address(barrier)) : "memory");
}
__device__ inline void load_matrix(const void *row) {
  [[maybe_unused]] uint32_t part;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(part) : "r"(shared_address(row)));
}
__device__ inline void give_up_registers() { asm volatile("setmaxnreg.dec.sync.aligned.u32 32;"); }
__device__ inline bool elected() {
  uint32_t chosen;
  asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(chosen));
  return chosen;
}
