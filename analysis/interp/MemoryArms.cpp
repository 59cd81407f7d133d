// Keeps what one arm of a branch writes from the other.
//
// A write is conditional, so the other arm could tell its own value apart. But
// a dispatch has dozens of arms, and a choice between so many is given up.

#include "analysis/interp/Memory.h"

using namespace llvm;

namespace cuda_warp {

static bool isSame(const Cell &A, const Cell &B) {
  return A.Begin == B.Begin && A.End == B.End &&
         Terms::same(A.Content.T, B.Content.T);
}

Memory::SetAside Memory::setAside(function_ref<void()> Arm) {
  SetAside Effects{.Writers = Active, .Exposed = Exposed};
  {
    Journal Writes(*this);
    Arm();
    Effects.Before = std::move(Writes.Before);
    std::swap(Effects.Exposed, Exposed);
  }
  for (auto &[Target, Old] : Effects.Before)
    Effects.After[Target] = std::exchange(Target->Contents, Old);
  return Effects;
}

void Memory::restore(SetAside Effects) {
  for (auto &[Target, New] : Effects.After) {
    const Cells &Old = Effects.Before[Target];
    if (equal(Target->Contents, Old, isSame)) {
      Target->Contents = std::move(New);
      continue;
    }
    for (Cell Part : New) {
      const Cell *Was = firstEndingAfter(Old, Part.Begin);
      if (Was != Old.end() && isSame(*Was, Part))
        continue;
      Part.Content = V.choose(Effects.Writers, Part.Content,
                              read(Target->Contents, Part.Begin, Part.End));
      overwrite(*Target, Part);
    }
  }
  for (const Place &Where : Effects.Exposed)
    expose(Where);
}

} // namespace cuda_warp
