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
              const FileSystemRef &Files, llvm::ArrayRef<UnsavedText> Unsaved);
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
  void build(const clang::CompilerInvocation &Invocation,
             const FileSystemRef &Files, const llvm::MemoryBuffer &Main,
             clang::PreambleBounds Bounds);
  bool isUsable() const;

  std::optional<clang::PrecompiledPreamble> Built;
  std::unique_ptr<PreambleNotes> Notes;
  /// The preamble ends here, before a header that is being edited.
  size_t Limit = llvm::StringRef::npos;
};

} // namespace cuda_warp::lsp

#endif
