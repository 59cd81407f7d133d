#include "analysis/domain/Outcomes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace cuda_warp {

/// A question that would make more outcomes than this stays open.
static constexpr size_t MaxOutcomes = 4096;

ThreadSet Arrivals::classOf(unsigned Thread) const {
  ThreadSet Class;
  for (unsigned Other : May)
    if ((*Classes)[Other] == (*Classes)[Thread])
      Class.insert(Other);
  return Class;
}

ThreadSet Arrivals::example() const {
  if (!Must.empty())
    return Must;
  std::array<unsigned, MaxThreads> Sizes{};
  for (unsigned Thread : May)
    ++Sizes[(*Classes)[Thread]];
  unsigned Rarest = May.first();
  for (unsigned Thread : May)
    if (Sizes[(*Classes)[Thread]] < Sizes[(*Classes)[Rarest]])
      Rarest = Thread;
  return classOf(Rarest);
}

bool Arrivals::always(function_ref<bool(const ThreadSet &)> Test) const {
  if (!Must.empty())
    return Test(Must);
  for (ThreadSet Left = May; !Left.empty();) {
    ThreadSet Class = classOf(Left.first());
    if (!Test(Class))
      return false;
    Left = Left - Class;
  }
  return true;
}

/// In each member mask, the lane that is number \p Pick of those launched.
static ThreadSet electedThreads(const Known &Masks, const ThreadSet &Everyone,
                                unsigned Pick) {
  ThreadSet Elected;
  for (unsigned Warp = 0; Warp < Everyone.warpCount(); ++Warp)
    for (uint32_t Left = Everyone.lanesOf(Warp); Left;) {
      unsigned Caller = std::countr_zero(Left);
      uint32_t Members = Masks[Warp * WarpSize + Caller] & Left;
      Left &= ~(Members | 1u << Caller);
      if (!Members)
        continue;
      for (unsigned Skip = Pick % std::popcount(Members); Skip; --Skip)
        Members &= Members - 1;
      Elected.insert(Warp * WarpSize + std::countr_zero(Members));
    }
  return Elected;
}

ArrayRef<Cond> Outcomes::answersTo(unsigned Asked) {
  auto [It, IsNew] = Answers.try_emplace(Asked);
  std::vector<Cond> &Sets = It->second;
  if (!IsNew)
    return Sets;
  Question Entry = Conds.question(Asked);
  if (Entry.Kind == Question::Uniform) {
    Sets = {Always, Never};
  } else if (Entry.Kind == Question::Election) {
    for (unsigned Pick = 0; Pick < WarpSize; ++Pick)
      Sets.push_back(Conds.of(electedThreads(*cast<Known>(Entry.MemberMask),
                                             Conds.everyone(), Pick)));
  } else if (Entry.Kind == Question::OneClass) {
    MapVector<int64_t, ThreadSet> Classes;
    for (unsigned Thread : Conds.everyone())
      Classes[(*cast<Known>(Entry.Classes))[Thread]].insert(Thread);
    for (const auto &Class : Classes)
      Sets.push_back(Conds.of(Class.second));
    Sets.push_back(Never);
  }
  return Sets;
}

ArrayRef<Outcome> Outcomes::of(Cond Threads, Cond Others) {
  auto [It, IsNew] = Listed.try_emplace({Threads, Others});
  std::vector<Outcome> &All = It->second;
  if (!IsNew || Threads == Never)
    return All;
  All = {{Threads, Others}};

  // Block-wide questions go first: most of their answers fall together again.
  // Elections go last, since each of theirs is another outcome.
  SmallVector<unsigned> Questions = Conds.partsOf({Threads, Others}).Questions;
  std::ranges::sort(Questions, {}, [&](unsigned Asked) {
    Question::Family Kind = Conds.question(Asked).Kind;
    return std::tuple(Kind != Question::Uniform, Kind == Question::Election,
                      -int(Asked));
  });
  for (unsigned Asked : Questions) {
    ArrayRef<Cond> Sets = answersTo(Asked);
    if (Sets.empty() || All.size() * Sets.size() > MaxOutcomes)
      continue;
    SetVector<Outcome, std::vector<Outcome>> Next;
    for (auto [First, Second] : All)
      for (Cond Answer : Sets)
        if (Cond Left = Conds.assume(First, Asked, Answer); Left != Never)
          Next.insert({Left, Conds.assume(Second, Asked, Answer)});
    All = Next.takeVector();
  }
  return All;
}

ThreadSet Outcomes::picture(Cond Threads) {
  Cond Lowest = Threads;
  if (!Conds.isKnown(Threads))
    for (unsigned Asked : Conds.partsOf(Threads).Questions)
      if (Conds.question(Asked).Kind == Question::Election)
        Lowest = Conds.assume(Lowest, Asked, answersTo(Asked).front());
  return Conds.possible(Lowest == Never ? Threads : Lowest);
}

std::optional<ThreadSet> Outcomes::onlySet(Cond Threads) {
  ArrayRef<Outcome> All = of(Threads);
  if (All.size() != 1 || !Conds.isKnown(All[0].first))
    return std::nullopt;
  return Conds.possible(All[0].first);
}

} // namespace cuda_warp
