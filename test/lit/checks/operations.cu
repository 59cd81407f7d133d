// Each way of spelling an operation leads to its contract.
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
#include "instructions.cuh"
#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda_awbarrier_primitives.h>
#include <mma.h>
namespace ptx = cuda::ptx;

// In a 48x2 block, `threadIdx.x < 32` is a whole warp and two halves.
#define FIRST_32 (threadIdx.x < 32)
#define FIRST (threadIdx.x == 0)

__global__ void one_warp() {
  __shared__ uint32_t slot;
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.alloc' must run on exactly one full warp [cuda-warp-linear]
  if (FIRST_32) ptx::tcgen05_alloc(ptx::cta_group_2, &slot, 32u);
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.dealloc' {{.*}} [cuda-warp-linear]
  if (FIRST_32) asm volatile("tcgen05.dealloc.cta_group::%1.sync.aligned.b32 %0, 32;" ::"r"(slot), "n"(1));
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.relinquish_alloc_permit' {{.*}} [cuda-warp-linear]
  if (FIRST_32) ptx::tcgen05_relinquish_alloc_permit(ptx::cta_group_1);
}

__global__ void one_thread(uint64_t descriptor, char *from) {
  __shared__ uint64_t barrier;
  __shared__ char tile[16];
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.mma' must be issued by one thread; {{.*}} [cuda-warp-linear]
  if (FIRST) asm volatile("{ .reg .pred p; setp.ne.b32 p, 1, 0; tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %1, 0, p; }" ::"r"(0), "l"(descriptor));
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.commit' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::tcgen05_commit(ptx::cta_group_1, &barrier);
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.cp' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::tcgen05_cp_128x256b(ptx::cta_group_1, 0, descriptor);
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.shift' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::tcgen05_shift_down(ptx::cta_group_1, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} 'cp.async.bulk' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, from, 16, &barrier);
  int32_t place[1] = {int32_t(blockIdx.x)};
  // CHECK: :[[@LINE+1]]:{{.*}} 'cp.async.bulk.tensor' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, from, place, &barrier);
  if (FIRST) ptx::cp_async_bulk_commit_group();
}

__global__ void once_per_object() {
  __shared__ uint64_t raw;
  __shared__ cuda::barrier<cuda::thread_scope_block> wrapped;
  __shared__ __mbarrier_t primitive;
  __shared__ uint4 response;
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' must run once per object; a repeat is undefined [cuda-warp-linear]
  if (FIRST) ptx::mbarrier_init(&raw, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-linear]
  if (FIRST) init(&wrapped, 96);
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-linear]
  if (FIRST) __mbarrier_init(&primitive, 96);
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.inval' {{.*}} [cuda-warp-linear]
  if (FIRST) __mbarrier_inval(&primitive);
  // CHECK: :[[@LINE+1]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-linear]
  if (FIRST) __nvvm_mbarrier_init(reinterpret_cast<long *>(&raw), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} 'clusterlaunchcontrol.try_cancel' {{.*}} [cuda-warp-linear]
  if (FIRST) ptx::clusterlaunchcontrol_try_cancel(&response, &raw);
  // CHECK: :[[@LINE+2]]:{{.*}} 'mbarrier.init' {{.*}} [cuda-warp-linear]
  asm volatile("{ .reg .pred p;\n setp.eq.u32 p, %1, 0;\n @p mbarrier.init.shared.b64 [%0], 1; }"
               ::"r"(shared_address(&raw)), "r"(threadIdx.x));
  if (FIRST) asm volatile("fence.mbarrier_init.release.cluster; // mbarrier.init is above");
}

__global__ void whole_warps(float *out) {
  __shared__ char rows[512];
  // CHECK: :[[@LINE+1]]:{{.*}} 'ldmatrix' must run on whole warps [cuda-warp-linear]
  if (FIRST_32) load_matrix(rows);
  // CHECK: :[[@LINE+1]]:{{.*}} 'tcgen05.wait' {{.*}} [cuda-warp-linear]
  if (FIRST_32) ptx::tcgen05_wait_ld();
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
  // CHECK: :[[@LINE+1]]:{{.*}} 'wmma' {{.*}} [cuda-warp-linear]
  if (FIRST_32) store_matrix_sync(out, tile, 16, nvcuda::wmma::mem_row_major);
}

__global__ void whole_warpgroups() {
  // CHECK: :[[@LINE+1]]:{{.*}} 'setmaxnreg' must run on whole warpgroups of 4 aligned warps [cuda-warp-linear]
  if (threadIdx.x < 128) give_up_registers();
  // CHECK: :[[@LINE+1]]:{{.*}} 'wgmma.fence' {{.*}} [cuda-warp-linear]
  if (threadIdx.x / 128 == 0) asm volatile("wgmma.fence.sync.aligned;");
}

void launch(uint64_t descriptor, char *from, float *out) {
  dim3 block(48, 2);
  one_warp<<<1, block>>>();
  one_thread<<<1, block>>>(descriptor, from);
  once_per_object<<<1, block>>>();
  whole_warps<<<1, block>>>(out);
  whole_warpgroups<<<1, dim3(192, 2)>>>();
}
