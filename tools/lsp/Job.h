// What the server asks of a worker, and what it gets back. Paths are canonical.

#ifndef CUDA_WARP_TOOLS_LSP_JOB_H
#define CUDA_WARP_TOOLS_LSP_JOB_H

#include "tools/project/Archive.h"
#include "tools/project/EditedFiles.h"
#include "tools/project/Precompiled.h"

namespace cuda_warp::lsp {

struct Job {
  /// The files whose text differs from the disk's.
  std::vector<UnsavedText> Unsaved;
  /// The files that get hovers.
  std::vector<std::string> Open;
  /// Other units' launches of this one's kernels.
  std::vector<LaunchResult> Launches;
  /// Whether an answer for only the newest of many architectures will do.
  bool MayBePartial = false;
  /// Filled in by the worker, from its last answer.
  Lessons Learned;
};
inline auto membersOf(Job &J) {
  return std::tie(J.Unsaved, J.Open, J.Launches, J.MayBePartial, J.Learned);
}

struct Hover {
  Span At;
  std::string Markdown;

  auto operator<=>(const Hover &) const = default;
};
inline auto membersOf(Hover &H) { return std::tie(H.At, H.Markdown); }

/// The text that a file had when it was analysed.
struct Stamp {
  std::string File;
  uint64_t Hash = 0;
};
inline auto membersOf(Stamp &S) { return std::tie(S.File, S.Hash); }

struct Answer {
  LintResult Result;
  std::vector<Hover> Hovers;
  /// The files that were read, system headers aside.
  std::vector<std::string> Reads;
  /// For each file that a fix edits.
  std::vector<Stamp> Stamps;
  /// Why there is no result, if there is none.
  std::string Failure;
  /// Whether architectures were left out that could change the result.
  bool IsPartial = false;
  /// About the precompiled headers.
  Lessons Learned;
};
inline auto membersOf(Answer &A) {
  return std::tie(A.Result, A.Hovers, A.Reads, A.Stamps, A.Failure, A.IsPartial,
                  A.Learned);
}

} // namespace cuda_warp::lsp

#endif
