// An image, with what it takes to tell whether it still holds.

#ifndef CUDA_WARP_TOOLS_PROJECT_PRECOMPILED_H
#define CUDA_WARP_TOOLS_PROJECT_PRECOMPILED_H

#include "tools/project/Inputs.h"
#include "tools/project/Store.h"
#include "tools/unit/Image.h"

namespace cuda_warp {

/// The name of a head that belongs to no one unit.
constexpr llvm::StringLiteral SharedHeadFile = "/cuda-warp-lint/head.cu";

struct Precompiled : Image {
  std::vector<Input> Inputs;
  /// Whether its headers can differ between architectures.
  bool MentionsArchitecture = false;
  /// Canonical; filled when first asked for.
  mutable std::set<std::string> ReadFiles;

  /// \p AfterParse is for the parse that succeeds.
  static std::optional<Precompiled> build(
      const clang::CompilerInvocation &Invocation, FileSystemRef Files,
      Head Source, const Lessons &Known,
      std::function<void(clang::CompilerInstance &)> AfterParse =
          [](clang::CompilerInstance &) {});
  /// Nothing if one of its inputs has changed.
  static std::optional<Precompiled> load(const Store &Shelf,
                                         llvm::StringRef Key, Head Source);
  void save(const Store &Shelf, llvm::StringRef Key);

  /// Those that are about its files.
  Lessons concerning(Lessons Known) const;
  /// Whether it was built with all of \p Known that concerns its files.
  bool reflects(const Lessons &Known) const;
  bool reads(llvm::StringRef File) const;
};

/// Equal for the units that can share an image.
std::string imageKey(const Unit &Source, Architecture Target, const Head &Top);

inline auto membersOf(DialectRepair &R) {
  return std::tie(R.File, R.Offset, R.Needed);
}
inline auto membersOf(BodyPlace &P) { return std::tie(P.File, P.Offset); }
inline auto membersOf(Lessons &L) { return std::tie(L.Repairs, L.EagerBodies); }

} // namespace cuda_warp

#endif
