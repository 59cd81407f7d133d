// Works out from the command line which units to lint, and with what options.

#ifndef CUDA_WARP_TOOLS_DRIVER_SELECTUNITS_H
#define CUDA_WARP_TOOLS_DRIVER_SELECTUNITS_H

#include "tools/driver/CommandLine.h"
#include "tools/project/Project.h"

namespace cuda_warp {

/// Fails if nothing at all can be linted.
llvm::Expected<Selection> selectUnits(const CommandLine &Given);

} // namespace cuda_warp

#endif
