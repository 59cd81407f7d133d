// Makes clang accept the CUDA that nvcc accepts. No source text is changed, so
// every position and every fix refers to the file as it is on disk.

#ifndef CUDA_WARP_DIALECT_DIALECT_H
#define CUDA_WARP_DIALECT_DIALECT_H

#include "clang/Frontend/CompilerInstance.h"
#include <set>
#include <string>

namespace cuda_warp {

/// With this macro defined, code outside the toolkit sees __NVCC__.
constexpr llvm::StringLiteral PoseAsNvccMacro = "__CUDA_WARP_POSE_AS_NVCC__";

/// A keyword that nvcc does without and clang needs.
struct MissingKeyword {
  /// The spelling of the token that it belongs before.
  std::string File;
  unsigned Offset = 0;
  clang::tok::TokenKind Keyword = clang::tok::kw_typename;

  auto operator<=>(const MissingKeyword &) const = default;
};

/// What one parse learns for the next parse of the same unit.
struct Repairs {
  /// Supplied to the parser.
  std::set<MissingKeyword> Known;
  /// Found wanting in this parse. If there are any, move them to Known and
  /// parse again.
  std::set<MissingKeyword> Found;
};

/// Call it once the preprocessor exists and before it starts, after the checks
/// have registered their callbacks. \p Learned must outlive the parse.
void installDialect(clang::CompilerInstance &Compiler,
                    Repairs *Learned = nullptr);

/// Declarations that nvcc has built in, as the text of a header.
llvm::StringRef preludeText();

} // namespace cuda_warp

#endif
