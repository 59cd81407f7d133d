// Writes translated commands for stock clang-tidy and clangd.

#ifndef CUDA_WARP_TOOLS_DRIVER_EMITDATABASE_H
#define CUDA_WARP_TOOLS_DRIVER_EMITDATABASE_H

#include "tools/project/LintUnit.h"

namespace cuda_warp {

/// \p Destination is a folder or a .json file, and the prelude is written
/// beside that. Each architecture gets a command, the newest first. Refuses to
/// overwrite a database that it did not write. Returns the file's path.
llvm::Expected<std::string> emitDatabase(llvm::ArrayRef<Task> Tasks,
                                         llvm::StringRef Destination);

} // namespace cuda_warp

#endif
