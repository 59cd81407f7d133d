// Operands that partners must agree on, however the PTX spells them.
// RUN: %{coverage} %{who} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// PROVED: address_per_warp count_is_an_expression highest_number masks_per_half others_return_in_ptx
// UNDECIDED: count_is_unreadable
#include "instructions.cuh"

__global__ void count_is_an_expression(int *) { asm volatile("bar.sync 1, (1 << 6) + 2 * 32;"); }
// CHECK: :[[@LINE+1]]:{{.*}} counts 160 threads, {{.*}} add up to 128 {{.*}} [cuda-warp-barrier]
__global__ void expression_is_too_large(int *) { asm volatile("bar.sync 1, 4 * 32 + 32;"); }
__global__ void count_is_unreadable(int *) { asm volatile("bar.sync 1, some_constant * 32;"); }
__global__ void qualifiers_swapped(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'vote.sync' also waits for lanes 8-31 {{.*}} [cuda-warp-mask]
  if (threadIdx.x % 32 < 8) asm volatile("{ .reg .pred p; vote.any.sync.pred p, 1, -1; }");
  out[threadIdx.x] = 0;
}
__global__ void others_return_in_ptx(int *out) {
  if (threadIdx.x >= 32) asm volatile("ret;");
  allocate();
}

// CHECK: :[[@LINE+1]]:{{.*}} the number 16, but a block's barriers are 0 to 15 [cuda-warp-barrier]
__global__ void number_too_high(int *) { asm volatile("bar.sync %0, 32;" ::"r"(13 + threadIdx.x / 32)); }
__global__ void highest_number(int *) { asm volatile("bar.sync %0, 32;" ::"r"(12 + threadIdx.x / 32)); }
// CHECK: :[[@LINE+1]]:{{.*}} waits for the whole block at one barrier, but 64 threads {{.*}} [cuda-warp-barrier]
__global__ void number_per_half(int *) { __barrier_sync(threadIdx.x / 64); }
__global__ void reduction_meets_sync(int *) {
  // CHECK: :[[@LINE+1]]:{{.*}} a reduction cannot be mixed with a plain sync or arrival [cuda-warp-barrier]
  if (threadIdx.x < 64) asm volatile("{ .reg .u32 n; barrier.red.popc.u32 n, 1, 128, 1; }");
  else asm volatile("barrier.sync 1, 128;");
}

// CHECK: :[[@LINE+1]]:{{.*}} the mask 0xffffffff of {{.*}} which give the mask 0xffff0000 [cuda-warp-mask]
__global__ void masks_differ(int *) { __syncwarp(threadIdx.x % 32 < 16 ? ~0u : 0xffff0000); __syncthreads(); }
__global__ void masks_per_half(int *) { __syncwarp(threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000); }
__global__ void modes_differ(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-mask]
  if (threadIdx.x % 2) *out = __any_sync(~0u, *out);
  else *out = __all_sync(~0u, *out);
}

__device__ void load_tensor(unsigned address) {
  unsigned value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(value) : "r"(address));
}
// CHECK: :[[@LINE+1]]:{{.*}} must give 'tcgen05.ld' the same address, but lanes 1-31 of warp 0 {{.*}} [cuda-warp-participation]
__global__ void address_per_lane(int *base) { load_tensor(*base + (threadIdx.x << 16)); }
__global__ void address_per_warp(int *base) { load_tensor(*base + (threadIdx.x / 32 * 32 << 16)); }

void launch(int *out) {
  for (auto kernel : {count_is_an_expression, expression_is_too_large, count_is_unreadable, qualifiers_swapped,
                      others_return_in_ptx, number_too_high, highest_number, number_per_half, reduction_meets_sync,
                      masks_differ, masks_per_half, modes_differ, address_per_lane, address_per_warp})
    kernel<<<1, 128>>>(out);
}
