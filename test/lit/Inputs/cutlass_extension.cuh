// A user's code in CUTLASS's namespace.
#pragma once
#include "cutlass/launcher.h"

namespace cutlass::extension {
__device__ inline void own_part() { if (threadIdx.x < 96) release(); }
} // namespace cutlass::extension
