// Keeps the bodies of library functions as tokens, since a unit needs few.

#ifndef CUDA_WARP_TOOLS_UNIT_LIBRARYBODIES_H
#define CUDA_WARP_TOOLS_UNIT_LIBRARYBODIES_H

#include "tools/unit/Lessons.h"
#include "llvm/Support/Endian.h"

namespace cuda_warp {

class LibraryBodies {
public:
  /// \p Precompiled is from save(), in the parse that built the loaded image.
  LibraryBodies(clang::CompilerInstance &Compiler,
                const std::set<BodyPlace> &Eager, llvm::StringRef Precompiled);

  /// Whether the analysis can get to \p D only by following a call.
  bool isLibrary(const clang::Decl *D);
  /// Keeps the body that starts with \p First, if it can wait.
  bool setAside(clang::FunctionDecl *Function, const clang::Token &First);
  /// Empty for a function that was not set aside.
  llvm::SmallVector<clang::Token, 4>
  tokensOf(const clang::FunctionDecl *Function);
  BodyPlace placeOf(const clang::FunctionDecl *Function) const;
  std::string save();

private:
  /// These are read in place from an image, so they need no alignment.
  using Word = llvm::support::ulittle32_t;
  struct PackedToken {
    Word Loc, Length;
    llvm::support::ulittle16_t Kind, Flags;
  };
  struct Body {
    /// The function's location, and the range of its tokens.
    Word Loc, Begin, End;
  };

  bool record(const clang::Token &First);
  llvm::ArrayRef<Body> sortedBodies();

  clang::CompilerInstance &Compiler;
  const std::set<BodyPlace> &Eager;
  llvm::DenseMap<const clang::Decl *, bool> LibraryScopes;
  std::vector<Body> Bodies;
  bool IsSorted = true;
  std::vector<PackedToken> Tokens;
  llvm::ArrayRef<Body> LoadedBodies;
  const PackedToken *LoadedTokens = nullptr;
};

} // namespace cuda_warp

#endif
