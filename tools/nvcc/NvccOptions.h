// The syntax of nvcc's command line.

#ifndef CUDA_WARP_TOOLS_NVCC_NVCCOPTIONS_H
#define CUDA_WARP_TOOLS_NVCC_NVCCOPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cuda_warp {

/// One option, as it stands at the front of a list of words.
struct NvccOption {
  /// The long name, without its dashes, however the option was spelled.
  llvm::StringRef Name;
  llvm::StringRef Value;
  /// How many words it takes. More than there are when its value is missing.
  unsigned Words = 1;
};

/// Nothing if the first word is no option of nvcc's.
std::optional<NvccOption> matchNvccOption(llvm::ArrayRef<const char *> Words);

/// Splits a list value at the commas that are neither escaped nor in double
/// quotes. The quotes stay.
std::vector<std::string> splitNvccList(llvm::StringRef Value);

} // namespace cuda_warp

#endif
