// A finding is anchored in the user's code, also where that extends a library.
// RUN: %{tidy} --header-filter=.* %s -- %{cuda} %{sm100} | FileCheck %s
#include "cutlass_extension.cuh"

__global__ void kernel() {
  // CHECK-DAG: anchors.cu:[[@LINE+1]]:3: warning: 'threadIdx.x < 64' selects 2 warps
  cutlass::library_part();
  // CHECK-DAG: cutlass_extension.cuh:6:41: warning: 'threadIdx.x < 96' selects 3 warps
  cutlass::extension::own_part();
}

void launch() { kernel<<<1, 128>>>(); }
