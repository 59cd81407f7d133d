#include "analysis/domain/Classes.h"

namespace cuda_warp {

ThreadSet firstCollision(const ThreadSet &Threads, Partition Classes) {
  ThreadSet Seen, Colliding;
  for (unsigned Thread : Threads) {
    unsigned Class = (*Classes)[Thread];
    if (!Seen.contains(Class)) {
      Seen.insert(Class);
      continue;
    }
    for (unsigned Member : Threads)
      if ((*Classes)[Member] == Class)
        Colliding.insert(Member);
    break;
  }
  return Colliding;
}

ThreadSet firstOfEachClass(const ThreadSet &Threads, Partition Classes) {
  ThreadSet Seen, Firsts;
  for (unsigned Thread : Threads) {
    if (!Seen.contains((*Classes)[Thread]))
      Firsts.insert(Thread);
    Seen.insert((*Classes)[Thread]);
  }
  return Firsts;
}

bool agree(const ThreadSet &Threads, Partition Classes) {
  if (!Classes->isConstant())
    for (unsigned Thread : Threads)
      if ((*Classes)[Thread] != (*Classes)[Threads.first()])
        return false;
  return true;
}

ThreadSet dissenters(const ThreadSet &Threads, Partition Classes,
                     unsigned Unit) {
  ThreadSet Found;
  if (Classes->isConstant())
    return Found;
  unsigned First = Threads.first();
  for (unsigned Thread : Threads)
    if (Thread / Unit != First / Unit)
      First = Thread;
    else if ((*Classes)[Thread] != (*Classes)[First])
      Found.insert(Thread);
  return Found;
}

ThreadSet lanesNamedBy(const ThreadSet &Callers, const Known &Mask) {
  ThreadSet Named;
  for (unsigned Warp = 0; Warp < MaxWarps; ++Warp) {
    uint32_t Lanes = 0;
    for (uint32_t Left = Callers.lanesOf(Warp); Left;
         Left = Mask.isConstant() ? 0 : Left & (Left - 1))
      Lanes |= Mask[Warp * WarpSize + std::countr_zero(Left)];
    if (Lanes)
      Named |= ThreadSet::ofWarp(Warp, Lanes);
  }
  return Named;
}

} // namespace cuda_warp
