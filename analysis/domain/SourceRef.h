// Lets the domain carry a piece of the source without knowing the front end.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_SOURCEREF_H
#define CUDA_WARP_ANALYSIS_DOMAIN_SOURCEREF_H

#include <cstddef>

namespace cuda_warp {

class SourceRef {
public:
  SourceRef(const void *Node = nullptr) : Node(Node) {}

  /// \p T must be the type that the reference was made from.
  template <typename T> const T *as() const {
    return static_cast<const T *>(Node);
  }
  explicit operator bool() const { return Node; }
  bool operator==(const SourceRef &) const = default;

private:
  const void *Node;
};

} // namespace cuda_warp

#endif
