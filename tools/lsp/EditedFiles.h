// The disk, with the editor's unsaved text in place of some files.

#ifndef CUDA_WARP_TOOLS_LSP_EDITEDFILES_H
#define CUDA_WARP_TOOLS_LSP_EDITEDFILES_H

#include "tools/lsp/Job.h"
#include "tools/unit/Parse.h"

namespace cuda_warp::lsp {

/// \p Unsaved must outlive the result. A text is found under every name of its
/// file, and its time of modification changes whenever it does.
FileSystemRef withUnsaved(FileSystemRef Disk,
                          llvm::ArrayRef<UnsavedText> Unsaved);

} // namespace cuda_warp::lsp

#endif
