// Text that SARIF and the language server both put into JSON.

#ifndef CUDA_WARP_TOOLS_FORMATS_TEXT_H
#define CUDA_WARP_TOOLS_FORMATS_TEXT_H

#include "tools/Json.h"
#include "tools/unit/Result.h"

namespace cuda_warp {

/// A title, from the edit that replaces the most.
inline std::string describeFix(llvm::ArrayRef<TextEdit> Fix, bool IsCertain) {
  const TextEdit &Main = *std::ranges::max_element(
      Fix, {}, [](const TextEdit &Change) { return Change.Replaced.Length; });
  return "Use '" + validUtf8(Main.Text) + "'" +
         (IsCertain ? "" : " (a guess at intent)");
}

} // namespace cuda_warp

#endif
