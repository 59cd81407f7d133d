// Stands in for a kernel that CUTLASS itself ships.
#pragma once
#include "instructions.cuh"

namespace cutlass {
__device__ inline void library_part() { if (threadIdx.x < 64) allocate(); }
} // namespace cutlass
