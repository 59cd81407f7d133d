// Gets the image that a unit's parse starts from: one with a draft, that of its
// heavy includes, or that of the prelude. It comes from the store, or is built
// now.

#ifndef CUDA_WARP_TOOLS_PROJECT_IMAGEFINDER_H
#define CUDA_WARP_TOOLS_PROJECT_IMAGEFINDER_H

#include "tools/project/Draft.h"
#include "tools/project/EditedFiles.h"
#include "tools/project/Precompiled.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

struct ImagePlan {
  /// From HeadWeigher.
  unsigned HeavyLines = 0;
  /// Whether an image that is missing would pay for its making.
  bool BuildsHead = false, BuildsPrelude = false;
  /// Whether the unit is likely being edited.
  bool BuildsDraft = false;
};

struct ImageFinder {
  /// Null if there is none. It lives until the next call.
  const Precompiled *find(const Lessons &Known);
  /// Tells the next run whether a draft would pay.
  void note(const LintResult &Result);

  const Unit &Source;
  Architecture Target;
  const clang::CompilerInvocation &Invocation;
  ImagePlan Plan;
  llvm::ArrayRef<UnsavedText> Edited;
  /// Is told what the image has read.
  llvm::IntrusiveRefCntPtr<RecordingFileSystem> Disk;
  const Store &Shelf;
  std::optional<Precompiled> Found;

  std::optional<Head> Drafted;
  DraftAdvisor Advisor;

  void findDrafted(const Lessons &Known);
};

} // namespace cuda_warp

#endif
