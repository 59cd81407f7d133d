// Thin wrappers over single instructions, which the generated pipelines call.
#pragma once
#include <cstdint>

struct Cursor {
  int stage;
  uint32_t phase;
  __device__ void advance(int stages) {
    if (++stage == stages) {
      stage = 0;
      phase ^= 1;
    }
  }
};

__device__ inline uint32_t smem(const void *p) {
  return uint32_t(__cvta_generic_to_shared(p));
}
__device__ inline bool elect() {
  uint32_t leader = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; @p mov.u32 %0, 1; }"
               : "+r"(leader));
  return leader;
}
__device__ inline uint32_t cluster_rank() {
  uint32_t rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
__device__ inline uint32_t in_block(const void *p, uint32_t block) {
  uint32_t address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(smem(p)), "r"(block));
  return address;
}
__device__ inline void proxy_fence() {
  asm volatile("fence.proxy.async;" ::: "memory");
}
__device__ inline void init_fence() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// Arrivals at mbarriers.

__device__ inline void bar_init(uint64_t *bar, uint32_t count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem(bar)),
               "r"(count)
               : "memory");
}
__device__ inline void bar_arrive(uint64_t *bar) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem(bar))
               : "memory");
}
__device__ inline void bar_arrive_count(uint64_t *bar, uint32_t count) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0], %1;" ::"r"(smem(bar)),
               "r"(count)
               : "memory");
}
__device__ inline uint64_t bar_arrive_token(uint64_t *bar) {
  uint64_t token;
  asm volatile("mbarrier.arrive.shared::cta.b64 %0, [%1];"
               : "=l"(token)
               : "r"(smem(bar))
               : "memory");
  return token;
}
__device__ inline void bar_arrive_at(uint64_t *bar, uint32_t block) {
  asm volatile(
      "{ .reg .b32 r; mapa.shared::cluster.u32 r, %0, %1;"
      " mbarrier.arrive.release.cluster.shared::cluster.b64 _, [r]; }" ::"r"(
          smem(bar)),
      "r"(block)
      : "memory");
}
__device__ inline void bar_expect(uint64_t *bar, uint32_t bytes) {
  asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(
                   smem(bar)),
               "r"(bytes)
               : "memory");
}
__device__ inline void bar_arrive_expect(uint64_t *bar, uint32_t bytes) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem(bar)),
      "r"(bytes)
      : "memory");
}
__device__ inline void bar_arrive_expect_at(uint64_t *bar, uint32_t bytes,
                                            uint32_t block) {
  asm volatile("mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 "
               "_, [%0], %1;" ::"r"(in_block(bar, block)),
               "r"(bytes)
               : "memory");
}

// Tests of mbarriers, which return at once or after a while, and waits, which
// loop in PTX.

__device__ inline bool bar_test(uint64_t *bar, uint32_t parity) {
  uint32_t done;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, "
               "[%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done)
               : "r"(smem(bar)), "r"(parity)
               : "memory");
  return done;
}
__device__ inline bool bar_try(uint64_t *bar, uint32_t parity) {
  uint32_t done;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, "
               "[%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done)
               : "r"(smem(bar)), "r"(parity)
               : "memory");
  return done;
}
__device__ inline bool bar_try_token(uint64_t *bar, uint64_t token) {
  uint32_t done;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.shared::cta.b64 p, [%1], %2; "
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(done)
               : "r"(smem(bar)), "l"(token)
               : "memory");
  return done;
}
__device__ inline void bar_wait(uint64_t *bar, uint32_t parity) {
  asm volatile(
      "{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, "
      "[%0], %1; @!p bra AGAIN; }" ::"r"(smem(bar)),
      "r"(parity)
      : "memory");
}
__device__ inline void bar_wait_branching(uint64_t *bar, uint32_t parity) {
  asm volatile(
      "{\n.reg .pred p;\nAGAIN:\nmbarrier.try_wait.parity.shared::cta.b64 p, "
      "[%0], %1;\n"
      "@p bra DONE;\nbra AGAIN;\nDONE:\n}" ::"r"(smem(bar)),
      "r"(parity)
      : "memory");
}
__device__ inline void bar_wait_token(uint64_t *bar, uint64_t token) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.shared::cta.b64 p, "
               "[%0], %1; @!p bra AGAIN; }" ::"r"(smem(bar)),
               "l"(token)
               : "memory");
}

// Copies.

__device__ inline void bulk_load(void *to, const void *from, uint64_t *bar,
                                 uint32_t bytes) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::"
               "bytes [%0], [%1], %2, [%3];" ::"r"(smem(to)),
               "l"(from), "r"(bytes), "r"(smem(bar))
               : "memory");
}
__device__ inline void bulk_multicast(void *to, const void *from, uint64_t *bar,
                                      uint32_t bytes, uint16_t blocks) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::"
               "bytes.multicast::cluster"
               " [%0], [%1], %2, [%3], %4;" ::"r"(smem(to)),
               "l"(from), "r"(bytes), "r"(smem(bar)), "h"(blocks)
               : "memory");
}
__device__ inline void async_load(float *to, const float *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(smem(to)),
               "l"(from)
               : "memory");
}
__device__ inline void async_arrive(uint64_t *bar) {
  asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(smem(bar))
               : "memory");
}
__device__ inline void async_arrive_noinc(uint64_t *bar) {
  asm volatile(
      "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(smem(bar))
      : "memory");
}
__device__ inline void async_wait_all() {
  asm volatile("cp.async.wait_all;" ::: "memory");
}

// Named and cluster barriers, and registers.

__device__ inline void named_sync(uint32_t number, uint32_t threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}
__device__ inline void named_arrive(uint32_t number, uint32_t threads) {
  asm volatile("barrier.arrive %0, %1;" ::"r"(number), "r"(threads) : "memory");
}
__device__ inline void named_sync_aligned(uint32_t number, uint32_t threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}
__device__ inline void named_arrive_aligned(uint32_t number, uint32_t threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(number), "r"(threads) : "memory");
}
__device__ inline void cluster_arrive() {
  asm volatile("barrier.cluster.arrive;" ::: "memory");
}
__device__ inline void cluster_wait() {
  asm volatile("barrier.cluster.wait;" ::: "memory");
}
__device__ inline void cluster_sync() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
template <int Count> __device__ inline void registers_dec() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}
template <int Count> __device__ inline void registers_inc() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}
