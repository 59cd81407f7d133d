// Most of a CUTLASS unit's parse instantiates its kernel, which few edits
// change. An image can keep that work, by taking in a draft of the main file.

#ifndef CUDA_WARP_TOOLS_PROJECT_DRAFT_H
#define CUDA_WARP_TOOLS_PROJECT_DRAFT_H

#include "tools/unit/Image.h"

namespace cuda_warp {

/// The file's leading directives, with the rest as their draft. Nothing if the
/// rest includes a header, which the unit could then not include again.
std::optional<Head> draftedHeadOf(llvm::StringRef File,
                                  llvm::vfs::FileSystem &Files);

/// Tells when a draft would pay, from the results of a unit under one head. It
/// costs more than a parse, so it is not renewed while each edit changes the
/// kernels or a header.
struct DraftAdvisor {
  bool takesDraft(const Head &Top);
  /// Takes a LintResult::CostlyKernels.
  void note(uint64_t Kernels);
  void noteChangedHeader() { *this = {.IsNew = false}; }

  bool IsNew = true, IsOnTrial = false;
  /// The kernels that stayed costly with a fresh draft, and those of the last
  /// two results.
  uint64_t Hopeless = 0, Last = 0, BeforeLast = 0;
};
inline auto membersOf(DraftAdvisor &A) {
  return std::tie(A.IsNew, A.IsOnTrial, A.Hopeless, A.Last, A.BeforeLast);
}

} // namespace cuda_warp

#endif
