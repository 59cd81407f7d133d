// Puts hangs, and verdicts on order, into words.

#ifndef CUDA_WARP_CHECKS_ORDERWORDING_H
#define CUDA_WARP_CHECKS_ORDERWORDING_H

#include "checks/Wording.h"

namespace cuda_warp {

/// \p Found has a hang.
Message describeHang(const Finding &Found);
/// The launch, and the input with which it does what \p Verb says.
std::string describeWitness(const Finding &Found, llvm::StringRef Verb);

/// One step on the way to a hang, or a wait that it ends in.
struct TimelineRow {
  std::string Role, Action;
  clang::SourceLocation Loc;
};
std::vector<TimelineRow> describeTimeline(const Deadlock &Hang);

llvm::StringRef describe(OrderStatus Status);
/// What follows the status, as in "on 2 witnesses". It may be empty.
std::string describe(const OrderRecord &Order,
                     const clang::SourceManager &Sources);

} // namespace cuda_warp

#endif
