// What one parse of a unit finds out, and the next must know from its start.

#ifndef CUDA_WARP_TOOLS_UNIT_LESSONS_H
#define CUDA_WARP_TOOLS_UNIT_LESSONS_H

#include "dialect/Dialect.h"

namespace cuda_warp {

/// Where a function's name is written.
struct BodyPlace {
  std::string File;
  unsigned Offset = 0;

  auto operator<=>(const BodyPlace &) const = default;
};

struct Lessons {
  std::set<DialectRepair> Repairs;
  /// Library functions that mean something else if they are parsed late.
  std::set<BodyPlace> EagerBodies;

  /// Whether the unit must do without an image that has a draft.
  bool AvoidsDraft = false;

  size_t size() const {
    return Repairs.size() + EagerBodies.size() + AvoidsDraft;
  }
  void add(const Lessons &Others) {
    Repairs.insert(Others.Repairs.begin(), Others.Repairs.end());
    EagerBodies.insert(Others.EagerBodies.begin(), Others.EagerBodies.end());
    AvoidsDraft |= Others.AvoidsDraft;
  }
};

} // namespace cuda_warp

#endif
