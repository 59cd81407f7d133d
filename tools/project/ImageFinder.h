// Gets the image that a unit's parse starts from: that of its heavy includes,
// or else that of the prelude. Either comes from the store, or is built now.

#ifndef CUDA_WARP_TOOLS_PROJECT_IMAGEFINDER_H
#define CUDA_WARP_TOOLS_PROJECT_IMAGEFINDER_H

#include "tools/project/EditedFiles.h"
#include "tools/project/Precompiled.h"

namespace cuda_warp {

struct ImagePlan {
  /// From HeadWeigher.
  unsigned HeavyLines = 0;
  /// Whether an image that is missing would pay for its making.
  bool BuildsHead = false, BuildsPrelude = false;
};

struct ImageFinder {
  /// Null if there is none. It lives until the next call.
  const Precompiled *find(const Lessons &Known);

  const Unit &Source;
  Architecture Target;
  const clang::CompilerInvocation &Invocation;
  ImagePlan Plan;
  llvm::ArrayRef<UnsavedText> Edited;
  /// Is told what the image has read.
  llvm::IntrusiveRefCntPtr<RecordingFileSystem> Disk;
  const Store &Shelf;
  std::optional<Precompiled> Found;
};

} // namespace cuda_warp

#endif
