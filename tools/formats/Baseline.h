// Findings that a project has accepted, by their fingerprints.

#ifndef CUDA_WARP_TOOLS_FORMATS_BASELINE_H
#define CUDA_WARP_TOOLS_FORMATS_BASELINE_H

#include "tools/unit/Result.h"
#include "llvm/Support/Error.h"
#include <map>

namespace cuda_warp {

/// A fingerprint survives moved lines, other white space, another checkout
/// folder and new wording. Findings that are alike in all else are numbered.
void addFingerprints(llvm::MutableArrayRef<Warning> Warnings);

class Baseline {
public:
  /// Accepts all but the failures of whole units, which would hide any finding.
  explicit Baseline(llvm::ArrayRef<Warning> Warnings);
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  /// Fails if a file at \p Path is not a baseline.
  static llvm::Error checkReplaceable(llvm::StringRef Path);

  bool accepts(const Warning &Found) const;
  size_t size() const { return Descriptions.size(); }
  std::string text() const;

private:
  /// By fingerprint. They are for people, and are not read.
  std::map<std::string, std::string> Descriptions;
};

} // namespace cuda_warp

#endif
