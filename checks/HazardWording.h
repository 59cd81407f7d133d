// Puts races and faults of lifetime into words.

#ifndef CUDA_WARP_CHECKS_HAZARDWORDING_H
#define CUDA_WARP_CHECKS_HAZARDWORDING_H

#include "checks/Wording.h"

namespace cuda_warp {

/// \p Found has a hazard.
Message describeHazard(const Finding &Found);

} // namespace cuda_warp

#endif
