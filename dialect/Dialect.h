// Makes clang accept the CUDA that nvcc accepts. No source text is changed, so
// every position and every fix refers to the file as it is on disk.

#ifndef CUDA_WARP_DIALECT_DIALECT_H
#define CUDA_WARP_DIALECT_DIALECT_H

#include "clang/Frontend/CompilerInstance.h"
#include <set>
#include <string>
#include <vector>

namespace cuda_warp {

/// With this macro defined, code outside the toolkit sees __NVCC__.
constexpr llvm::StringLiteral PoseAsNvccMacro = "__CUDA_WARP_POSE_AS_NVCC__";

/// What makes clang accept a piece of code that it has once rejected.
struct DialectRepair {
  /// The spelling of the rejected token.
  std::string File;
  unsigned Offset = 0;
  enum Action {
    AddTypename,
    AddTemplate,
    AllowPointerNarrowing,
    /// For an operator that is ambiguous with a built-in one.
    PreferDeclaredOperator,
    /// For the name of a function whose execution space nvcc would widen.
    MakeHostDevice,
    /// For the first token of the length of an array that is no constant.
    DropInitializer,
  };
  Action Needed = AddTypename;

  auto operator<=>(const DialectRepair &) const = default;
};

/// What one parse learns for the next parse of the same unit.
struct Repairs {
  /// Applied in this parse.
  std::set<DialectRepair> Known;
  /// Found wanting in this parse. If there are any, move them to Known and
  /// parse again.
  std::set<DialectRepair> Found;
};

/// One repair can let clang see the need for the next.
constexpr unsigned MaxParses = 6;

/// Call it once the preprocessor exists and before it starts, after the checks
/// have registered their callbacks. \p Learned must outlive the parse.
///
/// Each of \p Instantiations, such as "k<128>", is instantiated at the end of a
/// unit that has a kernel template of that name.
void installDialect(clang::CompilerInstance &Compiler,
                    Repairs *Learned = nullptr,
                    std::vector<std::string> Instantiations = {});

/// Declarations that nvcc has built in, as the text of a header.
llvm::StringRef preludeText();

} // namespace cuda_warp

#endif
