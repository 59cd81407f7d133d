#include "analysis/domain/Object.h"

using namespace llvm;

namespace cuda_warp {

void escape(const Term *Pointer) {
  SmallVector<const Term *> Pending{Pointer};
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (const auto *Options = dyn_cast<Choice>(T))
      for (const Choice::Arm &Arm : Options->Arms)
        Pending.push_back(Arm.Value);
    Object *Base = baseOf(T);
    if (!Base || Base->Kind != Object::Local || Base->HasEscaped)
      continue;
    // A constant keeps its value, but what it points to may still change.
    Base->HasEscaped = !Base->IsReadOnly;
    for (const Cell &Part : Base->Contents)
      if (Object *Next = baseOf(Part.Content.T);
          !Next || Base->HasEscaped || Next->Serial < Base->Serial)
        Pending.push_back(Part.Content.T);
  }
}

bool pointsToLocal(const Term *T) {
  if (const auto *Options = dyn_cast<Choice>(T))
    return any_of(Options->Arms,
                  [](Choice::Arm Arm) { return pointsToLocal(Arm.Value); });
  const Object *Base = baseOf(T);
  return Base && Base->Kind == Object::Local;
}

} // namespace cuda_warp
