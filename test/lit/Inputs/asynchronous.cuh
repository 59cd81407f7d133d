// Wrappers for the work that goes on after its instruction.
#pragma once
#include "pipeline.cuh"

__device__ inline void copy(void *to, const void *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.commit_group;" ::"r"(shared_address(to)), "l"(from));
}
template <int Left> __device__ void await_copies() { asm volatile("cp.async.wait_group %0;" ::"n"(Left)); }
__device__ inline void fence_proxy() { asm volatile("fence.proxy.async;"); }
__device__ inline void bulk_store(void *to, const void *from, uint32_t bytes = 256) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;"
               ::"l"(to), "r"(shared_address(from)), "r"(bytes));
}
__device__ inline void await_stores() { asm volatile("cp.async.bulk.wait_group.read 0;"); }

// A matrix whose rows of 16 bytes follow one another.
__device__ inline uint64_t describe(const void *matrix) {
  return (shared_address(matrix) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32;
}
__device__ inline void multiply(float (&sum)[4], const void *a, const void *b) {
  asm volatile("wgmma.fence.sync.aligned;"
               "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
               "wgmma.commit_group.sync.aligned;"
               : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3]) : "l"(describe(a)), "l"(describe(b)));
}
template <int Left> __device__ void await_multiplies() { asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Left)); }

__device__ inline void allocate_columns(uint32_t *slot, uint32_t columns = 32) {
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;" ::"r"(shared_address(slot)), "r"(columns));
}
__device__ inline void free_columns(uint32_t address, uint32_t columns = 32) {
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" ::"r"(address), "r"(columns));
}
__device__ inline uint32_t load_column(uint32_t address) {
  uint32_t value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1]; tcgen05.wait::ld.sync.aligned;" : "=r"(value) : "r"(address));
  return value;
}
// Of 128 rows and 16 columns.
__device__ inline void multiply_into(uint32_t address, const void *a, const void *b) {
  asm volatile("{ .reg .pred adds; setp.ne.b32 adds, 0, 0; tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, adds; }"
               ::"r"(address), "l"(describe(a)), "l"(describe(b)), "r"(8u << 24 | 2u << 17 | 1u << 4));
}
__device__ inline void commit(uint64_t *barrier) {
  asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"r"(shared_address(barrier)));
}
