// Combines .clang-tidy files with the command line.

#ifndef CUDA_WARP_TOOLS_UNIT_CONFIG_H
#define CUDA_WARP_TOOLS_UNIT_CONFIG_H

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

/// The options for \p File. \p Overrides win over the files, and \p Instead,
/// if given, takes their place.
///
/// Most projects start their list of checks with "-*". A list that turns these
/// checks off without naming them is taken to be about other checks, unless it
/// is nothing but "-*". A misspelt check or option of ours is an error.
llvm::Expected<clang::tidy::ClangTidyOptions>
optionsFor(llvm::StringRef File,
           const clang::tidy::ClangTidyOptions &Overrides = {},
           const std::optional<clang::tidy::ClangTidyOptions> &Instead = {});

/// Reads the text of a .clang-tidy file; \p Name is for messages.
llvm::Expected<clang::tidy::ClangTidyOptions> parseConfig(llvm::StringRef Text,
                                                          llvm::StringRef Name);

/// The flags that the configuration adds to every command.
std::vector<std::string>
extraFlagsOf(const clang::tidy::ClangTidyOptions &Options);

/// The kernels that the Instantiations option lists, in its order.
std::vector<std::string>
instantiationsOf(const clang::tidy::ClangTidyOptions &Options);

bool enablesAnyCheck(const clang::tidy::ClangTidyOptions &Options);

} // namespace cuda_warp

#endif
