// What the runtime and the driver answer on a machine with a GPU.

#ifndef CUDA_WARP_ANALYSIS_MODELS_HOSTSERVICES_H
#define CUDA_WARP_ANALYSIS_MODELS_HOSTSERVICES_H

#include "analysis/interp/Machine.h"

namespace cuda_warp {

/// The first word of a tensor map that was encoded in sight: this mark, and the
/// bytes of its box.
constexpr uint64_t TensorMapMark = 0x7e45'0000'0000'0000;

/// Succeeds, and fills in what launches are commonly sized by.
Value callService(Machine &M, const Call &C, CallEvaluator &Evaluator);

/// Runs \p At if it has the arguments of a function that encodes a tensor map.
bool encodeTensorMap(Machine &M, const clang::CallExpr *At,
                     llvm::ArrayRef<Value> Arguments);

struct LaunchAttributes {
  /// All are null if there is no cluster, and unknown if the attributes cannot
  /// be read.
  std::array<const Term *, 3> Cluster{};
  /// Whether it allows programmatic stream serialisation, where it says.
  const Term *Overlaps = nullptr;
};
/// Of the cudaLaunchConfig_t at \p Config.
LaunchAttributes attributesIn(Machine &M, const Value &Config,
                              clang::QualType Type);

/// The result of `ceil` or `floor` of a constant.
std::optional<Value> roundFloat(Machine &M, const Call &C);

} // namespace cuda_warp

#endif
