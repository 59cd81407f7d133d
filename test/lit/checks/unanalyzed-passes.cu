// A pass that cannot see a kernel's code says so, and judges nothing that is fake.
// RUN: %{tidy} %s -- %{cuda} | %{expect} %s --check-prefix=DEFAULT
// RUN: %{tidy} %s -- %{cuda} --cuda-host-only | %{expect} %s --check-prefix=HOST
// RUN: %{tidy} %s -- %{cuda} --cuda-gpu-arch=sm_80 | count 0
// RUN: %{tidy} %s -- %{cuda} %{sm100} | %{expect} %s --check-prefix=SM100
// RUN: not %{tidy} %s -- %{cuda} %{sm100} -DMISSING_HEADER | FileCheck %s --check-prefix=FATAL
// RUN: echo 'int main() {}' > %t.cpp && %{tidy} %t.cpp -- | count 0
#include "instructions.cuh"
#ifdef MISSING_HEADER
// FATAL: :[[@LINE+1]]:{{.*}} was not analysed: {{.*}} 'absent.h' file not found [cuda-warp-unanalyzed]
#include "absent.h"
#endif

// DEFAULT: :[[@LINE+2]]:{{.*}} the default architecture, sm_52, hides part of its code [cuda-warp-unanalyzed]
// HOST: :[[@LINE+1]]:{{.*}} this is a host-only pass, {{.*}} [cuda-warp-unanalyzed]
__global__ void kernel() {
#if __CUDA_ARCH__ >= 1000
  // SM100: :[[@LINE+1]]:{{.*}} [cuda-warp-linear]
  if (threadIdx.x < 32) allocate();
#endif
}

void launch() { kernel<<<1, dim3(32, 4)>>>(); }
