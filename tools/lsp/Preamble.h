// The precompiled headers at the top of a unit, function bodies included.

#ifndef CUDA_WARP_TOOLS_LSP_PREAMBLE_H
#define CUDA_WARP_TOOLS_LSP_PREAMBLE_H

#include "tools/lsp/Job.h"
#include "tools/lsp/PreambleNotes.h"
#include "tools/unit/LintPass.h"

namespace cuda_warp::lsp {

class Preamble {
public:
  /// Builds it, unless the last one still fits.
  void update(const clang::CompilerInvocation &Invocation,
              const FileSystemRef &Files, const Job &Asked);
  /// Gives what lintPass gives without a preamble. \p Cold has a BeforeParse
  /// and no BeforeChecks.
  llvm::Expected<LintResult> lint(const clang::CompilerInvocation &Invocation,
                                  FileSystemRef Files, PassSettings Cold) const;
  /// Whether its headers can differ between architectures.
  bool mentionsArchitecture() const {
    return Built && Notes->MentionsArchitecture;
  }
  /// The user's headers that lint() takes from the preamble.
  std::vector<std::string> headers() const;

private:
  void noticeEdits(llvm::vfs::FileSystem &Files, const Job &Asked);
  void build(const clang::CompilerInvocation &Invocation,
             const FileSystemRef &Files);
  bool hoistedTooMuch() const;
  bool isUsable() const;

  Head Source;
  std::optional<clang::PrecompiledPreamble> Built;
  std::unique_ptr<PreambleNotes> Notes;
  /// The headers that are being edited, and the routes to them.
  std::set<std::string> Edited;
  std::vector<Inclusion> Cuts;
  bool MayHoist = true;
  /// Instantiating what the headers use saves most of an edit's time, but a
  /// template may need what only the main file declares.
  bool MayInstantiate = true;
};

} // namespace cuda_warp::lsp

#endif
