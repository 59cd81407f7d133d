// Launches through graphs and the driver, and those that host code pins or surrounds with checks.
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s
// RUN: %{coverage} %s -- %{nvcc} | %{verdicts} %s
// PROVED: fixed_block fixed_cluster pinned_by_case after_checks any_rows whole_warps not_a_kernel_node
// UNDECIDED: any_width many_rows
#include "instructions.cuh"
#include <cuda.h>
#include <stdexcept>

// Right if, and only if, the block is flat.
#define KERNEL(name) __global__ void name(int = 0) { __shared__ uint64_t barrier; if (threadIdx.x == 0) initialize(&barrier); }
#define MEET(count) asm volatile("bar.sync 1, %0;" ::"r"(count) : "memory");

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x2x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_node)
KERNEL(not_a_kernel_node)
void launch_by_node(cudaGraph_t graph, cudaGraphNode_t *node) {
  cudaGraphNodeParams parameters = {};
  parameters.type = cudaGraphNodeTypeKernel;
  parameters.kernel.func = (void *)by_node;
  parameters.kernel.blockDim = dim3(32, 2);
  cudaGraphAddNode(node, graph, nullptr, nullptr, 0, &parameters);
  parameters.kernel.func = (void *)not_a_kernel_node;
  parameters.type = cudaGraphNodeTypeEmpty;
  cudaGraphAddNode(node, graph, nullptr, nullptr, 0, &parameters);
  not_a_kernel_node<<<1, 32>>>();
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x3x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_symbol)
// CHECK: :[[@LINE+1]]:{{.*}} of a 32x4x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_config)
// CHECK: :[[@LINE+1]]:{{.*}} of a 32x5x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_driver_node)
static void start(CUfunction function, unsigned rows) { cuLaunchKernel(function, 1, 1, 1, 32, rows, 1, 0, 0, nullptr, nullptr); }
void launch_by_driver(CUgraph graph, CUgraphNode *node) {
  CUfunction function;
  cudaGetFuncBySymbol(&function, (void *)by_symbol);
  start(function, 3);
  cudaKernel_t kernel;
  cudaGetKernel(&kernel, by_config);
  CUlaunchConfig config = {1, 1, 1, 32, 4, 1};
  cuLaunchKernelEx(&config, (CUfunction)kernel, nullptr, nullptr);
  CUDA_KERNEL_NODE_PARAMS parameters = {nullptr, 1, 1, 1, 32, 5, 1};
  cudaGetFuncBySymbol(&parameters.func, (void *)by_driver_node);
  cuGraphAddKernelNode(node, graph, nullptr, 0, &parameters);
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x6x1 block, {{.*}} [cuda-warp-linear]
extern "C" KERNEL(by_name)
CUfunction loaded;
void load(CUmodule module) { cuModuleGetFunction(&loaded, module, "by_name"); }
void launch_loaded() { cuLaunchKernel(loaded, 1, 1, 1, 32, 6, 1, 0, 0, nullptr, nullptr); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x7x1 block, {{.*}} [cuda-warp-linear]
__block_size__((32, 7, 1)) KERNEL(fixed_rows)
__block_size__((128, 1, 1)) __global__ void fixed_block() { MEET(128) }
__block_size__((128, 1, 1), (2, 1, 1)) __global__ void fixed_cluster() { MEET(128) }
void launch_fixed() { fixed_rows<<<3>>>(); fixed_block<<<3, 1>>>(); fixed_cluster<<<3>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x8x1 block, {{.*}} [cuda-warp-linear]
KERNEL(one_of_two_cases)
__global__ void pinned_by_case(int width) { MEET(width / 4) }
void launch_by_switch(long width) {
  dim3 block(width / 4), rows(32, width / 32);
  switch (width) {
  case 32: case 256: one_of_two_cases<<<1, rows>>>(); break;
  case 512: case 1024: pinned_by_case<<<1, block>>>(width); break;
  }
}

struct Tensor {
  int policy; long rank, *sizes;
  long custom(long) const;
  long dim() const { return policy > 1 ? custom(-1) : rank; }
  long size(long axis) const {
    if (axis < -dim() || axis >= dim()) throw std::out_of_range("axis");
    return policy > 1 ? custom(axis) : sizes[axis < 0 ? axis + dim() : axis];
  }
};
#define SAME_SHAPE(a, b) for (int axis = 0; axis < a.dim(); ++axis) if (a.size(axis) != b.size(axis)) throw std::out_of_range("shape");
__global__ void after_checks() { MEET(128) }
void launch_after_checks(const Tensor &q, const Tensor &k, const Tensor &v) {
  SAME_SHAPE(q, k) SAME_SHAPE(q, v) SAME_SHAPE(k, v)
  const int threads = q.size(1);
  if (threads != 128) throw std::out_of_range("threads");
  after_checks<<<q.size(0), threads>>>();
}

// A run-time extent that leaves few shapes is tried with each of them.
#define SHUFFLES(name, guard) __global__ void name(int *out) { if (guard) *out = __shfl_xor_sync(~0u, *out, 1); __syncthreads(); }
SHUFFLES(any_rows, threadIdx.y == 0)
SHUFFLES(whole_warps, true)
SHUFFLES(any_width, true)
SHUFFLES(many_rows, blockDim.y != 7 || threadIdx.x < 16)
void launch_run_time_extents(int *out, int n) {
  any_rows<<<1, dim3(32, n)>>>(out);
  whole_warps<<<1, n * 32>>>(out);
  any_width<<<1, n>>>(out);
  many_rows<<<1, dim3(32, n)>>>(out);
}
