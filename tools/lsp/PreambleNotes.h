// What a parse learns of its headers and a precompiled preamble forgets: noted
// while the preamble is built, and told again to each parse that loads it.

#ifndef CUDA_WARP_TOOLS_LSP_PREAMBLENOTES_H
#define CUDA_WARP_TOOLS_LSP_PREAMBLENOTES_H

#include "analysis/report/Options.h"
#include "dialect/Dialect.h"
#include "tools/lsp/Head.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include <map>

namespace cuda_warp::lsp {

class PreambleNotes : public clang::PreambleCallbacks {
public:
  struct Header {
    llvm::sys::TimePoint<> Modified;
    /// The #include lines that lead to it, from the main file down.
    std::vector<Inclusion> Route;
    /// Where the first of them is in the main file.
    unsigned IncludedAt = 0;
  };

  /// The user's own headers, by canonical path.
  std::map<std::string, Header> Headers;
  /// Where the main file last includes one that has no include guard.
  unsigned LastUnguarded = 0;
  Repairs Learned;
  bool MentionsArchitecture = false;

  bool hasFatalError() const;
  bool hasErrorInTemplate() const;
  /// Repeats the errors and the skipped text once \p Compiler's parse starts.
  void replayIn(clang::CompilerInstance &Compiler) const;
  /// Adds the declarations of the user's headers to the traversal scope.
  void widenScope(clang::CompilerInstance &Compiler) const;

private:
  void BeforeExecute(clang::CompilerInstance &Compiler) override;
  void AfterPCHEmitted(clang::ASTWriter &Writer) override;

  clang::CompilerInstance *Building = nullptr;
  std::vector<clang::LocalDeclID> Declarations;
  std::shared_ptr<ParseFacts> Facts = std::make_shared<ParseFacts>();
};

/// Calls \p Seen for each file that was parsed rather than loaded, system
/// headers aside.
void forEachUserFile(
    const clang::SourceManager &Sources,
    llvm::function_ref<void(std::string Path, clang::FileID)> Seen);

} // namespace cuda_warp::lsp

#endif
