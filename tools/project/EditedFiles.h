// The disk, with unsaved text in place of some files.

#ifndef CUDA_WARP_TOOLS_PROJECT_EDITEDFILES_H
#define CUDA_WARP_TOOLS_PROJECT_EDITEDFILES_H

#include "tools/unit/Parse.h"

namespace cuda_warp {

/// The one name by which a file is known, however it was reached.
std::string canonicalPath(llvm::StringRef Path);

struct UnsavedText {
  /// Canonical.
  std::string File;
  std::string Text;
};
inline auto membersOf(UnsavedText &U) { return std::tie(U.File, U.Text); }

/// \p Unsaved must outlive the result. A text is found under every name of its
/// file, and its time of modification changes whenever it does.
FileSystemRef withUnsaved(FileSystemRef Disk,
                          llvm::ArrayRef<UnsavedText> Unsaved);

} // namespace cuda_warp

#endif
