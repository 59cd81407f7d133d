// The precompiled headers at the top of a unit.

#ifndef CUDA_WARP_TOOLS_LSP_PREAMBLE_H
#define CUDA_WARP_TOOLS_LSP_PREAMBLE_H

#include "tools/lsp/Job.h"
#include "tools/lsp/UserHeaders.h"
#include "tools/project/Draft.h"
#include "tools/project/Precompiled.h"
#include "tools/unit/LintPass.h"

namespace cuda_warp::lsp {

class Preamble {
public:
  /// Builds it, unless the last one still fits.
  void update(const clang::CompilerInvocation &Invocation,
              const FileSystemRef &Files, const Job &Asked);
  /// Helps the next update() to tell whether a draft would pay.
  void note(const LintResult &Result) { Advisor.note(Result.CostlyKernels); }
  /// Gives what lintPass gives without a preamble. Adds to \p Learned what
  /// the next preamble should know.
  llvm::Expected<LintResult> lint(const clang::CompilerInvocation &Invocation,
                                  const FileSystemRef &Files,
                                  PassSettings Settings,
                                  Lessons &Learned) const;
  /// Whether its headers can differ between architectures.
  bool mentionsArchitecture() const {
    return Built && Built->MentionsArchitecture;
  }
  /// The user's headers that lint() takes from the preamble.
  std::vector<std::string> headers() const;

private:
  void noticeEdits(llvm::vfs::FileSystem &Files, const Job &Asked);
  bool hoistedTooMuch() const;
  void updateDraft(const clang::CompilerInvocation &Invocation,
                   const FileSystemRef &Files, const Lessons &Known);

  std::optional<Precompiled> Built, Drafted;
  DraftAdvisor Advisor;
  UserHeaders Own;
  /// The headers that are being edited, and the routes to them.
  std::set<std::string> Edited;
  std::vector<Inclusion> Cuts;
  bool MayHoist = true;
};

} // namespace cuda_warp::lsp

#endif
