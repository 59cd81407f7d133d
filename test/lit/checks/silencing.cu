// NOLINT hides a finding and its fix, but the next fix still gets its #include.
// RUN: %{tidy} %s --export-fixes=%t.yaml -- %{cuda} %{sm100} -I%{root}/include | %{expect} %s
// RUN: FileCheck %s --check-prefix=YAML --implicit-check-not=ReplacementText < %t.yaml
// RUN: clang-tidy --load=%{plugin} '-checks=-*,cuda-warp-*,-cuda-warp-linear' %s -- %{cuda} %{sm100} 2>&1 | not grep warning:
// YAML: ReplacementText: "#include <cuda_warp/linear.cuh>\n"
// YAML: ReplacementText: 'cuda_warp::warp_id()'
#include "instructions.cuh"

__global__ void silenced() { if (threadIdx.x < 32) allocate(); } // NOLINT(cuda-warp-linear)
// CHECK: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
__global__ void reported() { if (threadIdx.x / 32 == 0) allocate(); }

void launch() {
  silenced<<<1, dim3(32, 4)>>>();
  reported<<<1, dim3(32, 4)>>>();
}
