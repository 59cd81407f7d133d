#include <cutlass/arch/config.h>
#include <cutlass/cluster_launch.hpp>

#include <cute/arch/copy_sm100.hpp>
#include <cute/arch/tmem_allocator_sm100.hpp>

// CUTLASS defines this only for a compiler that it takes for nvcc.
#ifdef CUTLASS_ARCH_MMA_SM100_SUPPORTED

template <class Allocator> __global__ void kernel(int columns) {
  __shared__ uint32_t base;
  Allocator allocator;
  if (threadIdx.x / 32 == 0) { // guard
    allocator.allocate(columns, &base);
    __syncwarp();
    allocator.free(base, columns);
  }
}

static void launch(dim3 block) {
  auto *entry = &kernel<cute::TMEM::Allocator1Sm>;
  cutlass::ClusterLaunchParams shape = {dim3(2), block, dim3(1), 0};
  cutlass::launch_kernel_on_cluster(shape, reinterpret_cast<void const *>(entry), 64);
}

void run() {
  launch(dim3(128));
  launch(dim3(32, 4));
}

#endif
