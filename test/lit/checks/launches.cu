// A block shape is found, whichever way it reaches the launch.
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: %{tidy} %s -- %{cuda} %{sm100} -I%{root}/include -fgpu-rdc | %{expect} %s
// RUN: %{coverage} %s -- %{nvcc} | %{verdicts} %s
// PROVED: by_pointer_flat one_row_by_caller one_row_by_test
// UNDECIDED: bounded never_launched overwritten run_time_width unknown_block
#include "instructions.cuh"
#include <cuda_warp/linear.cuh>
#include <functional>

// Right if, and only if, the block is flat.
#define KERNEL(name) __global__ void name(int = 0) { __shared__ uint64_t barrier; if (threadIdx.x == 0) initialize(&barrier); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 16x2x3 block, {{.*}} [cuda-warp-linear]
KERNEL(by_member)
void launch_by_member() { dim3 block(16); block.y = 2; block.z = block.y + 1; by_member<<<1, block>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x5x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_parameter)
static void start(const dim3 &block) { by_parameter<<<1, block>>>(); }
void launch_by_parameter() { start({32, 5}); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x6x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_helper)
static dim3 rows_for(int threads) { return dim3(32, (threads + 31) / 32); }
void launch_by_helper() { by_helper<<<1, rows_for(190)>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x7x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_pointer)
KERNEL(by_pointer_flat)
template <class Kernel> static void run(Kernel kernel, dim3 block) { kernel<<<1, block>>>(0); }
void launch_by_pointer(bool flat) { run(flat ? by_pointer_flat : by_pointer, flat ? dim3(64) : dim3(32, 7)); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x8x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_runtime)
// CHECK: :[[@LINE+1]]:{{.*}} of a 32x9x1 block, {{.*}} [cuda-warp-linear]
KERNEL(cooperative)
void launch_by_runtime(void **arguments) {
  cudaLaunchKernel((const void *)by_runtime, 1, dim3(32, 8), arguments, 0, 0);
  cudaLaunchCooperativeKernel(cooperative, 1, dim3(32, 9), arguments);
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x10x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_config)
// CHECK: :[[@LINE+1]]:{{.*}} of a 32x11x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_wrapped_config)
struct Config {
  cudaLaunchConfig_t raw{};
  explicit Config(dim3 block) { raw.gridDim = 1; raw.blockDim = block; }
  operator cudaLaunchConfig_t *() { return &raw; }
};
void launch_by_config(void **arguments) {
  cudaLaunchConfig_t config;
  memset(&config, 0, sizeof config);
  config.blockDim = {32, 10, 1};
  cudaLaunchKernelExC(&config, (const void *)by_config, arguments);
  cudaLaunchKernelEx(Config(dim3(32, 11)), by_wrapped_config, 0);
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x12x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_graph)
void launch_by_graph(cudaGraph_t graph, cudaGraphNode_t *node) {
  cudaKernelNodeParams parameters = {};
  parameters.func = (void *)by_graph;
  parameters.blockDim = dim3(32, 12);
  cudaGraphAddKernelNode(node, graph, nullptr, 0, &parameters);
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x13x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_global)
static const dim3 fixed_block(32, 13);
void launch_by_global() { by_global<<<1, fixed_block>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x14x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_class)
struct Launcher {
  dim3 block{32, 14};
  void operator()() const { by_class<<<1, block>>>(); }
};
void launch_by_class() { Launcher()(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x4x1 block (taking the run-time y = 4), {{.*}} [cuda-warp-linear]
KERNEL(run_time_rows)
void launch_run_time_rows(int rows) { run_time_rows<<<1, dim3(32, rows)>>>(); }

// CHECK: :[[@LINE+1]]:{{.*}} of a 128x2x1 block (taking the run-time x = 128), {{.*}} [cuda-warp-linear]
KERNEL(by_occupancy)
void launch_by_occupancy() {
  int blocks = 0, threads = 0;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, by_occupancy);
  by_occupancy<<<blocks, dim3(threads, 2)>>>();
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x16x1 block, {{.*}} [cuda-warp-linear]
KERNEL(last_of_a_table)
template <int> __global__ void earlier(int) {}
void launch_table() {
  void (*kernels[])(int) = {earlier<0>, earlier<1>, earlier<2>, last_of_a_table};
  for (auto kernel : kernels)
    for (int repeat = 0; repeat < 100; ++repeat) kernel<<<1, dim3(32, 16)>>>(repeat);
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x17x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_lambda)
// CHECK: :[[@LINE+1]]:{{.*}} of a 32x18x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_callback)
float time_of(const std::function<void()> &work);
void launch_by_lambdas() {
  dim3 block(32, 17);
  [&] { by_lambda<<<1, block>>>(); }();
  ++block.y;
  time_of([&] { by_callback<<<1, block>>>(); });
}

// CHECK: :[[@LINE+1]]:{{.*}} of a 32x19x1 block, {{.*}} [cuda-warp-linear]
KERNEL(by_long_builder)
static Config checked_config(dim3 block) {
  Config config(1);
  for (int check = 0; check < 8; ++check)
    if (rand() ? rand() > 1 : rand() < 1) abort();
  config.raw.blockDim = block;
  for (int round = 0; round < 4; ++round)
    for (int size = 0; size < 200; ++size) config.raw.dynamicSmemBytes += size;
  return config;
}
void launch_by_long_builder() { cudaLaunchKernelEx(checked_config({32, 19}), by_long_builder, 0); }

// CHECK: :[[@LINE+2]]:{{.*}} of a 32x15x1 block, {{.*}} [cuda-warp-linear]
// CHECK: :[[@LINE+1]]:{{.*}} note: declared with a 32x15x1 block here
CUDA_WARP_BLOCK_SHAPE(32, 15, 1) KERNEL(annotated)

// None of these is known to have a second row.
KERNEL(never_launched)
KERNEL(run_time_width)
KERNEL(unknown_block)
KERNEL(one_row_by_test)
KERNEL(one_row_by_caller)
KERNEL(overwritten)
__launch_bounds__(128) KERNEL(bounded)
__global__ void told_its_rows(int rows) {
  __shared__ uint64_t barrier;
  if (rows == 1 && threadIdx.x == 0) initialize(&barrier);
}
void choose(dim3 *block);
static void start_rows(int rows) { one_row_by_caller<<<1, dim3(32, rows)>>>(); }
void launch_flat(int n, dim3 block) {
  run_time_width<<<1, dim3(n, 1, 1)>>>();
  unknown_block<<<1, block>>>();
  bounded<<<1, block>>>();
  if (n == 1) one_row_by_test<<<1, dim3(32, n)>>>();
  start_rows(1);
  told_its_rows<<<1, dim3(32, n)>>>(n);
  dim3 chosen(32, 4);
  choose(&chosen);
  overwritten<<<1, chosen>>>();
}
