// An unclosed bracket makes clang skip the rest of the file, launch and all.
// RUN: not %{tidy} %s -- %{cuda} %{sm100} | FileCheck %s
// CHECK: warning: a kernel launch was not analysed: a compile error hides its code: expected '}' [cuda-warp-unanalyzed]
#include "instructions.cuh"

__global__ void kernel() {
  if (threadIdx.x < 32) allocate(
}
void launch() { kernel<<<1, dim3(32, 4)>>>(); }
