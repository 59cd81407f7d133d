// Options give shapes and wrappers that the source does not show.
// RUN: %{tidy} %s --config='{CheckOptions: {cuda-warp-linear.BlockShapes: "jit::gemm_*=32x4; flat=128", \
// RUN:   cuda-warp-linear.OneWarpFunctions: vendor_allocate, cuda-warp-linear.OncePerObjectFunctions: "Barrier::init"}}' \
// RUN:   -- %{cuda} %{sm100} | %{expect} %s
// RUN: %{tidy} %s -- %{cuda} %{sm100} | count 0
// RUN: %{tidy} %s --config='{CheckOptions: {cuda-warp-linear.BlockShapes: "flat=64x64", cuda-warp-linear.StepBudget: many, \
// RUN:   cuda-warp-linear.OneWarpFunctions: "f, g"}}' -- %{cuda} %{sm100} | FileCheck %s --check-prefix=BAD
// BAD-DAG: invalid value for option 'cuda-warp-linear.BlockShapes': no GPU launches a block of 64x64
// BAD-DAG: invalid value for option 'cuda-warp-linear.StepBudget': 'many' is not a positive integer
// BAD-DAG: invalid value for option 'cuda-warp-linear.OneWarpFunctions': 'f, g' is not a function name

__device__ void vendor_allocate();
struct Barrier { __device__ void init(int count); };

namespace jit {
__global__ void gemm_small() {
  __shared__ Barrier barriers[4];
  // CHECK: :[[@LINE+1]]:{{.*}} 'vendor_allocate' must run on exactly one full warp [cuda-warp-linear]
  if (threadIdx.x < 32) vendor_allocate();
  // CHECK: note: the BlockShapes option gives this kernel a 32x4x1 block
  // CHECK: :[[@LINE+1]]:{{.*}} 'init' must run once per object; {{.*}} [cuda-warp-linear]
  if (threadIdx.x == 0) barriers[0].init(1);
  if (threadIdx.x == 0) barriers[threadIdx.y].init(1);
}
} // namespace jit

__global__ void flat() { if (threadIdx.x < 32) vendor_allocate(); }
