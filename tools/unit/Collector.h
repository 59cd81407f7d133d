// Turns what refers to an AST into the plain data of a LintResult.

#ifndef CUDA_WARP_TOOLS_UNIT_COLLECTOR_H
#define CUDA_WARP_TOOLS_UNIT_COLLECTOR_H

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "tools/unit/Result.h"
#include "clang/AST/ASTContext.h"
#include <map>

namespace cuda_warp {

class Collector {
public:
  Collector(clang::SourceManager &Sources, LintResult &Result)
      : Sources(Sources), Result(Result) {}

  /// Takes the sites, kernels and launches, and remembers for addWarning what
  /// a diagnostic cannot carry.
  void addReport(const Report &Analysed, const clang::ASTContext &Context);
  /// Marks the warning with this text as void if the kernel is found elsewhere.
  void addMissingKernel(const LaunchRecord &Launch, const std::string &Text);
  void addWarning(const clang::tidy::ClangTidyError &Reported);
  /// Counts the error, unless the report says that it may have hidden code.
  void addCompileError(clang::SourceLocation Loc, std::string Text);

private:
  Span spanAt(clang::SourceLocation Loc);
  /// Up to the start of the last token.
  Span spanOf(clang::SourceRange Tokens);
  Span spanAt(llvm::StringRef File, unsigned Offset, unsigned Length);
  Span spanAt(clang::FileID File, unsigned Offset, unsigned Length);
  Remark convert(const clang::tooling::DiagnosticMessage &Given);
  SiteResult convert(const Site &Reached);
  KernelResult convert(const KernelRecord &Kernel);

  clang::SourceManager &Sources;
  LintResult &Result;
  llvm::DenseMap<clang::FileID, std::string> Paths;
  /// By the place and text of the warning.
  std::map<std::pair<Span, std::string>, Warning> Extras;
  llvm::DenseSet<clang::SourceLocation> GapCauses;
};

} // namespace cuda_warp

#endif
