// Values that change where the evaluator does not look, and block sizes that only look constant.
// RUN: %{coverage} %{who} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// PROVED: helper_under_two_guards register_of_an_inner_scope register_set_by_some
// PROVED: after_a_loop_of_unseen_calls
// UNDECIDED: asm_writes_a_local asm_writes_through_a_cast mutable_member
// UNDECIDED: size_in_a_global size_of_the_host_pass size_that_escapes
#include "instructions.cuh"

__device__ int rows_before(int x) { int n = 0; for (int i = 0; i < x / 32; ++i) ++n; return n; }
__global__ void helper_under_two_guards(int *out) {
  if (threadIdx.x < 32) *out = rows_before(threadIdx.x);
  if (rows_before(threadIdx.x) == 0) allocate();
}
__global__ void helper_selects_too_many(int *out) {
  if (threadIdx.x < 32) *out = rows_before(threadIdx.x);
  // CHECK: :[[@LINE+1]]:{{.*}} selects 2 warps {{.*}} [cuda-warp-participation]
  if (rows_before(threadIdx.x) < 2) allocate();
}

__global__ void asm_writes_a_local(int *) {
  unsigned warp = 0;
  asm volatile("st.u32 [%0], %1;" ::"l"(&warp), "r"(threadIdx.x / 32) : "memory");
  if (warp == 0) allocate();
}
__global__ void asm_writes_through_a_cast(int *) {
  unsigned warp = 0;
  asm volatile("{ .reg .u64 a; cvta.to.local.u64 a, %0; st.local.u32 [a], %1; }" ::"l"((size_t)&warp), "r"(threadIdx.x / 32));
  if (warp == 0) allocate();
}

struct Role { mutable unsigned warp = 0; __device__ void find() const; };
__global__ void mutable_member(int *) { const Role role; role.find(); if (role.warp == 0) allocate(); }

__global__ void register_of_an_inner_scope(int *) {
  unsigned warp;
  asm("{ .reg .u32 r; shr.u32 r, %1, 5; { .reg .u32 r; mov.u32 r, 0; } mov.u32 %0, r; }" : "=r"(warp) : "r"(threadIdx.x));
  if (warp == 0) allocate();
}
__global__ void register_set_by_some(int *) {
  unsigned role;
  asm volatile(".reg .u32 role; mov.u32 role, 1;");
  if (threadIdx.x < 32) asm volatile("mov.u32 role, 0;");
  asm volatile("mov.u32 %0, role;" : "=r"(role));
  if (role == 0) allocate();
}
__global__ void register_set_by_too_many(int *) {
  unsigned role;
  asm volatile(".reg .u32 role; mov.u32 role, 1;");
  if (threadIdx.x < 96) asm volatile("mov.u32 role, 0;");
  asm volatile("mov.u32 %0, role;" : "=r"(role));
  // CHECK: :[[@LINE+1]]:{{.*}} selects 3 warps {{.*}} [cuda-warp-participation]
  if (role == 0) allocate();
}

__global__ void size_in_a_global(int *) { allocate(); }
__global__ void size_that_escapes(int *) { allocate(); }
__global__ void size_of_the_host_pass(int *) { allocate(); }
__global__ void after_a_loop_of_unseen_calls(int *) { allocate(); }
int block_size = 128;
void tune(int *);
#ifdef __CUDA_ARCH__
constexpr int size_by_pass = 128;
#else
constexpr int size_by_pass = 32;
#endif

void launch(int *out) {
  for (auto kernel : {helper_under_two_guards, helper_selects_too_many, asm_writes_a_local, asm_writes_through_a_cast,
                      mutable_member, register_of_an_inner_scope, register_set_by_some, register_set_by_too_many})
    kernel<<<1, 128>>>(out);
  size_in_a_global<<<1, block_size>>>(out);
  int size = 128;
  tune(&size);
  size_that_escapes<<<1, size>>>(out);
  size_of_the_host_pass<<<1, size_by_pass>>>(out);
  for (int i = 0; i < size; ++i) { int scratch = i; tune(&scratch); }
  after_a_loop_of_unseen_calls<<<1, 32>>>(out);
}
