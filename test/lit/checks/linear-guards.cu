// An x-only guard is found, whichever way its value travels.
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
#include "indices.cuh"
#include "instructions.cuh"
#include <cooperative_groups.h>

__global__ void divided() {
  // CHECK: :[[@LINE+1]]:7: warning: 'threadIdx.x / 32 == 0' selects 4 warps of a 32x4x1 block, but 'tcgen05.alloc' must run on exactly one full warp [cuda-warp-linear]
  if (threadIdx.x / 32 == 0)
    // CHECK: :[[@LINE+1]]:5: note: 'tcgen05.alloc' is reached here, through 'allocate'
    allocate();
}
// CHECK: :[[@LINE+1]]:25: note: launched with a 32x4x1 block here
void launch_divided() { divided<<<1, dim3(32, 4)>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} selects 4 warps {{.*}} [cuda-warp-linear]
__global__ void masked() { if (!(threadIdx.x & ~31u)) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'x_warp() == 0' {{.*}} [cuda-warp-linear]
__global__ void helper() { if (x_warp() == 0) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} selects no thread {{.*}} never runs [cuda-warp-linear]
__global__ void nobody() { if (threadIdx.x >> 5 == 2) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} lets through 4 warps {{.*}} [cuda-warp-linear]
__global__ void early_return() { if (threadIdx.x >= 32) return; allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void switched() { switch (threadIdx.x / 32) { case 0: allocate(); break; default: break; } }
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void conditional() { threadIdx.x < 32 ? allocate() : void(); }
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void conjunction() { (void)(threadIdx.x < 32 && (allocate(), true)); }
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void broadcast() { if (__shfl_sync(~0u, threadIdx.x / 32, 0) == 0) allocate(); }
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void under_run_time_test(int n) { if (blockIdx.x < n && threadIdx.x < 32) allocate(); }

#define IN_FIRST_WARP(statement) if (threadIdx.x < 32) statement
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void macro() { IN_FIRST_WARP(allocate()); }

__global__ void lambda() {
  int warp = threadIdx.x / 32;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'warp == 0' {{.*}} [cuda-warp-linear]
  auto start = [&] { if (warp == 0) allocate(); };
  start();
}

enum class Role { Load, Compute };
struct Roles { bool loads, computes; };
__global__ void struct_of_booleans() {
  Role role = Role(threadIdx.x / 32);
  // CHECK: :[[@LINE+2]]:7: warning: 'is.loads' {{.*}} [cuda-warp-linear]
  Roles is{role == Role::Load, role == Role::Compute};
  if (is.loads) allocate();
}

struct Scope {
  unsigned warp = threadIdx.x / 32;
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.dealloc' {{.*}} [cuda-warp-linear]
  __device__ ~Scope() { if (warp == 0) release(); }
};
__global__ void destructor() { Scope scope; }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'leads' selects 4 threads in 4 warps {{.*}} [cuda-warp-linear]
__device__ void set_up(bool leads, uint64_t *barrier) { if (leads) initialize(barrier); }
__global__ void argument() { __shared__ uint64_t barrier; set_up(threadIdx.x == 0, &barrier); }

__global__ void register_by_asm() {
  unsigned x;
  asm("mov.u32 %0, %%tid.x;" : "=r"(x));
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
  if (x < 32) allocate();
}

__global__ void group_index() {
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
  if (cooperative_groups::this_thread_block().thread_index().x < 32) allocate();
}

__global__ void after_spin(volatile int *flag) {
  while (*flag == 0) {}
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
  if (threadIdx.x < 32) allocate();
}

__global__ void strided_loop() {
  __shared__ uint64_t barriers[8];
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-linear]
  for (int i = threadIdx.x; i < 8; i += blockDim.x) initialize(&barriers[i]);
}

__global__ void in_run_time_loop(int tiles, char *from) {
  __shared__ uint64_t barrier;
  __shared__ char tile[16];
  for (int t = 0; t < tiles; ++t)
    // CHECK: :[[@LINE+1]]:{{.*}} 'cp.async.bulk' {{.*}} [cuda-warp-linear]
    if (threadIdx.x < 32 && elected()) bulk_copy(tile, from + 16 * t, &barrier);
}

// One warning serves all instantiations.
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
template <int N> __global__ void instantiated() { if (threadIdx.x < 32) { allocate(); release(N); } }

void launch(int n, int *flag, char *from) {
  dim3 block(32, 4);
  for (auto kernel : {masked, helper, nobody, early_return, switched, conditional, conjunction, broadcast, macro, lambda,
                      struct_of_booleans, destructor, argument, register_by_asm, group_index, strided_loop,
                      instantiated<1>, instantiated<2>})
    kernel<<<1, block>>>();
  under_run_time_test<<<1, block>>>(n);
  after_spin<<<1, block>>>(flag);
  in_run_time_loop<<<1, block>>>(n, from);
}
