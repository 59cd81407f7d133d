// Finds the conditional directives that the host pass takes another way.
//
// Only device passes are parsed, but launches run in the code of the host pass,
// which has no __CUDA_ARCH__.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_CONDITIONALS_H
#define CUDA_WARP_ANALYSIS_SOURCE_CONDITIONALS_H

#include "analysis/report/Options.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace cuda_warp {

/// An `#if` with all its arms.
struct Conditional {
  /// Offsets into its file.
  unsigned Begin = 0, End = 0;
  /// The identifiers in any of its arms.
  llvm::StringSet<> Words;
};

class PassConditionals {
public:
  PassConditionals(const clang::SourceManager &Sources,
                   const clang::LangOptions &Language, const ParseFacts &Facts)
      : Sources(Sources), Language(Language), Facts(Facts) {}

  llvm::ArrayRef<Conditional> in(clang::FileID File);
  /// Whether the text at \p Loc, or that of a macro behind it, is under one.
  bool cover(clang::SourceLocation Loc);

private:
  /// A condition, with the macros replaced as the host pass would.
  struct HostCondition {
    std::string Text;
    bool TestsPass = false, IsReadable = true;
  };
  void expand(llvm::ArrayRef<llvm::StringRef> Words, clang::SourceLocation At,
              unsigned Depth, HostCondition &Into);
  bool differs(llvm::ArrayRef<llvm::StringRef> Condition,
               clang::SourceLocation At, clang::SourceLocation Arm);
  void scan(clang::FileID File, std::vector<Conditional> &Found);

  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  const ParseFacts &Facts;
  std::map<clang::FileID, std::vector<Conditional>> Files;
  /// The macros that one of those conditionals defines or undefines.
  llvm::StringSet<> Redefined;
};

} // namespace cuda_warp

#endif
