// cuda-warp-lint record: writes a database for a setup.py.

#ifndef CUDA_WARP_TOOLS_DRIVER_RECORD_H
#define CUDA_WARP_TOOLS_DRIVER_RECORD_H

#include "tools/driver/CommandLine.h"

namespace cuda_warp {

/// Returns the path of the database.
llvm::Expected<std::string> recordCommands(const CommandLine &Given);

} // namespace cuda_warp

#endif
