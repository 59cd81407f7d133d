#include "analysis/contracts/Rehearsal.h"

using namespace llvm;

namespace cuda_warp {

/// No phase with this count ends, so its waits hold their threads back.
static constexpr int32_t UnknownCount = INT32_MAX;

Rehearsal::Rehearsal(const Trace &Log, const Conditions &Conds)
    : Log(Log), Conds(Conds), Code(Log.Shape, 1, 1, 0),
      Unseen(Code.indexOf({Barrier::Mbarrier})) {}

unsigned Rehearsal::addNamedBarrier() {
  return Code.indexOf({Barrier::Named, 0, uint32_t(Code.Barriers.size())});
}

unsigned Rehearsal::addMbarrier() {
  unsigned Target =
      Code.indexOf({Barrier::Mbarrier, 0, uint32_t(Code.Barriers.size())});
  Counts[Target] = UnknownCount;
  return Target;
}

void Rehearsal::setCount(unsigned Mbarrier, uint64_t Count) {
  Counts[Mbarrier] = Count && Count < UnknownCount ? Count : UnknownCount;
}

void Rehearsal::list(const Event &E, const ThreadSet &Threads,
                     const Step &What) {
  Entries.push_back({&E, Threads, What});
}

void Rehearsal::listMeeting(const Event &E, const ThreadSet &Threads,
                            unsigned Target, uint64_t Count) {
  ThreadSet Warps = Threads.roundedUpTo(WarpSize) & Conds.everyone();
  if (E.Op->Does != Action::WaitInCluster)
    list(E, Warps,
         {.Kind = Step::Join, .Target = Target, .Count = int32_t(Count)});
  if (E.waits())
    list(E, Warps, {.Kind = Step::Pass, .Target = Target});
}

void Rehearsal::listUnseenWait(const Event &E, const ThreadSet &Threads) {
  list(E, Threads, {.Kind = Step::Await, .Target = Unseen});
}

void Rehearsal::listUncounted(const Event &E) {
  const auto *Use = E.as<BarrierUse>();
  const ThreadSet &Threads = Conds.possible(E.Active);
  if (Use && !Use->Count.T)
    listMeeting(E, Threads, Code.indexOf({Barrier::Named}), 0);
  else if (E.as<ClusterBarrierUse>())
    listMeeting(E, Threads, Code.indexOf({Barrier::Cluster}), 0);
  else if (E.waits() && !Use && !E.as<PhaseTest>())
    listUnseenWait(E, Threads);
}

void Rehearsal::play() {
  for (const Event &E : Log.Events)
    listUncounted(E);
  // A barrier is joined before it is passed.
  std::ranges::sort(Entries, {}, [](const Entry &One) {
    return std::pair(One.At, One.What.Kind);
  });

  std::vector<std::vector<const Event *>> Origins(Code.Steps.size());
  auto Append = [&](Entry New) {
    New.What.Site = New.At ? New.At->Site : nullptr;
    for (unsigned Warp : seq(Code.Steps.size())) {
      New.What.Lanes = New.Threads.lanesOf(Warp);
      if (!New.What.Lanes)
        continue;
      Code.Steps[Warp].push_back(New.What);
      Origins[Warp].push_back(New.At);
    }
  };
  // Whether an initialisation comes in time is another question.
  for (auto [Target, Count] : Counts)
    Append({nullptr,
            ThreadSet::range(0, 1),
            {.Kind = Step::InitMbarrier, .Target = Target, .Count = Count}});
  for_each(Entries, Append);
  Append({nullptr, Conds.everyone(), {Step::Exit}});

  Found.emplace();
  for (const Miscount &One : findMiscounts(std::move(Code))) {
    Meeting &Met =
        (*Found)[One.Target].emplace_back(One.Kind, uint64_t(One.arrivals()));
    for (const auto &[By, Arrivals] : One.Shares)
      Met.Sides[Origins[By.Warp][By.Index]] += Arrivals;
  }
}

ArrayRef<Meeting> Rehearsal::miscountsAt(unsigned Target) {
  if (!Found)
    play();
  return (*Found)[Target];
}

} // namespace cuda_warp
