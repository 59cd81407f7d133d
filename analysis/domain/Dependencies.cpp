#include "analysis/domain/Dependencies.h"

using namespace llvm;

namespace cuda_warp {

static constexpr unsigned MaxFollowed = 4'000;

Dependencies &Dependencies::add(const Term *Whole) {
  Pending.push_back(Whole);
  return follow();
}

Dependencies &Dependencies::add(Cond C) {
  pushQuestions(C);
  return follow();
}

Dependencies &Dependencies::addQuestion(unsigned Asked) {
  pushQuestion(Asked);
  return follow();
}

void Dependencies::pushQuestions(Cond C) {
  for (unsigned Asked : T.Conds.partsOf(C).Questions)
    pushQuestion(Asked);
}

void Dependencies::pushQuestion(unsigned Asked) {
  if (SeenQuestions.insert(Asked).second)
    append_range(Pending, T.Conds.question(Asked).Meaning.Operands);
}

Dependencies &Dependencies::follow() {
  while (!Pending.empty() && !(IsCutShort |= Seen.size() > MaxFollowed)) {
    const Term *Next = Pending.pop_back_val();
    if (!Next || !Seen.insert(Next).second)
      continue;
    Slice Part = sliceOf({Next});
    if (const auto *Unknown = dyn_cast<Opaque>(Part.Whole)) {
      append_range(Pending, Unknown->Source.Operands);
      if (Unknown->Source.Kind == Definition::Input)
        Inputs.push_back(Part);
      else if (Unknown->Source.Kind == Definition::Loaded)
        Loads.push_back(Part);
      else if (Unknown->Source.Kind == Definition::Unresolved)
        Unresolved.push_back(Unknown);
    } else if (const auto *Parts = dyn_cast<Sum>(Part.Whole)) {
      Pending.append({Parts->Symbol, Parts->Offset});
    } else if (const auto *Options = dyn_cast<Choice>(Part.Whole)) {
      for (auto [When, Value] : Options->Arms) {
        Pending.push_back(Value);
        pushQuestions(When);
      }
    } else if (std::optional<int64_t> Number = constantOf(Part.Whole)) {
      Constants.insert(*Number);
    }
  }
  return *this;
}

} // namespace cuda_warp
