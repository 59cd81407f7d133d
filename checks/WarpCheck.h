// A clang-tidy check that reports its own share of the unit's analysis.

#ifndef CUDA_WARP_CHECKS_WARPCHECK_H
#define CUDA_WARP_CHECKS_WARPCHECK_H

#include "checks/SharedAnalysis.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/NoLintDirectiveHandler.h"

namespace cuda_warp {

class WarpCheck : public clang::tidy::ClangTidyCheck {
public:
  WarpCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Tidy,
            CheckKind Kind, std::shared_ptr<SharedAnalysis> Analysis)
      : ClangTidyCheck(Name, Tidy), Tidy(*Tidy), Kind(Kind),
        Analysis(std::move(Analysis)) {}

  bool isLanguageVersionSupported(
      const clang::LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }
  void registerPPCallbacks(const clang::SourceManager &,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *) override {
    Analysis->watch(*PP);
  }
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void
  check(const clang::ast_matchers::MatchFinder::MatchResult &Match) override;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override;

private:
  void report(const Finding &Found, const clang::ASTContext &Context);
  void report(const Gap &Unseen);
  std::vector<clang::FixItHint> hintsFor(const Finding &Found,
                                         const clang::ASTContext &Context);
  bool isSilenced(clang::SourceLocation Loc, const clang::ASTContext &Context);

  clang::tidy::ClangTidyContext &Tidy;
  CheckKind Kind;
  std::shared_ptr<SharedAnalysis> Analysis;
  clang::tidy::NoLintDirectiveHandler NoLint;
  /// Where the edits start that --fix has been given so far.
  llvm::DenseSet<clang::SourceLocation> Emitted;
};

} // namespace cuda_warp

#endif
