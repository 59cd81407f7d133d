// GPU architectures, as nvcc and clang name them.

#ifndef CUDA_WARP_TOOLS_NVCC_ARCHITECTURE_H
#define CUDA_WARP_TOOLS_NVCC_ARCHITECTURE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cuda_warp {

struct Architecture {
  /// 90 for sm_90a.
  unsigned Number = 0;
  /// In rising order of the instructions that they allow.
  enum Variant { Plain, Family, Specific } Suffix = Plain;

  /// Such as "sm_100f".
  std::string str() const;
  /// That of __CUDA_ARCH__, such as "1000".
  std::string macroValue() const { return std::to_string(Number * 10); }
  auto operator<=>(const Architecture &) const = default;
};

/// Reads "sm_90a", "compute_100f" or "lto_80".
llvm::Expected<Architecture> parseArchitecture(llvm::StringRef Name);

/// What -arch=all or -arch=all-major means to a toolkit, where 13000 is 13.0.
std::vector<Architecture> allArchitectures(unsigned CudaVersion,
                                           bool MajorOnly);
/// What nvcc compiles for when it is told nothing.
Architecture defaultArchitecture(unsigned CudaVersion);

/// The flags under which clang sees the macros of nvcc's pass for \p Target.
std::vector<std::string> clangFlagsFor(Architecture Target);

} // namespace cuda_warp

#endif
