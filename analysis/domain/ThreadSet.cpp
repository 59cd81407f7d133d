#include "analysis/domain/ThreadSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_warp {

std::string BlockShape::str() const {
  return llvm::formatv("{0}x{1}x{2}", X, Y, Z);
}

ThreadSet ThreadSet::range(unsigned Begin, unsigned End) {
  ThreadSet Set;
  for (unsigned Thread = Begin; Thread < End;) {
    unsigned Lane = Thread % WarpSize;
    unsigned Count = std::min(WarpSize - Lane, End - Thread);
    Set.Warps[Thread / WarpSize] = ~0u >> (WarpSize - Count) << Lane;
    Thread += Count;
  }
  return Set;
}

unsigned ThreadSet::size() const {
  unsigned Count = 0;
  for (uint32_t Lanes : Warps)
    Count += std::popcount(Lanes);
  return Count;
}

unsigned ThreadSet::warpCount() const {
  return MaxWarps - llvm::count(Warps, 0u);
}

ThreadSet ThreadSet::roundedUpTo(unsigned Unit) const {
  ThreadSet Rounded;
  unsigned WarpsPerUnit = Unit / WarpSize;
  for (unsigned Warp = 0; Warp < MaxWarps; ++Warp)
    if (Warps[Warp])
      std::fill_n(&Rounded.Warps[Warp - Warp % WarpsPerUnit], WarpsPerUnit,
                  ~0u);
  return Rounded;
}

std::string ThreadSet::str() const {
  std::string Text;
  for (unsigned Begin = first(); Begin < MaxThreads;) {
    unsigned Last = Begin;
    while (Last + 1 < MaxThreads && contains(Last + 1))
      ++Last;
    Text += (Text.empty() ? "" : ", ") + std::to_string(Begin);
    if (Last != Begin)
      Text += "-" + std::to_string(Last);
    Begin = next(Last + 1);
  }
  return Text;
}

} // namespace cuda_warp
