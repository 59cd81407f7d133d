#include "analysis/interp/Machine.h"

using namespace clang;

namespace cuda_warp {

/// A tree of calls can have a million sites, each with a verdict to keep. The
/// largest attention kernels have a few thousand.
static constexpr unsigned MaxSites = 20'000;
static constexpr unsigned MaxUnpassedGuards = 256;

const CallPath *Machine::pathOf(Frame &Call) {
  if (!Call.Path)
    Call.Path = U.Paths.get({Call.Caller ? pathOf(*Call.Caller) : nullptr,
                             Call.At, Call.Function, 0});
  return Call.Path;
}

Cond Machine::exited() {
  const Frame *Kernel = Top;
  while (Kernel->Caller)
    Kernel = Kernel->Caller;
  // Threads that returned are active again while they run destructors.
  return Conds.without(Conds.either(Exited, Kernel->jumpedTo(nullptr)), Active);
}

Cond Machine::returned() {
  Cond Returned = Never;
  for (const Frame *Call = Top; Call; Call = Call->Caller)
    Returned = Conds.either(Returned, Call->jumpedTo(nullptr));
  return Returned;
}

void Machine::assumeNone(Cond Failing) {
  if (Failing == Never ||
      llvm::is_contained(ArrayRef(Traps).take_back(), Failing))
    return;
  Traps.push_back(Failing);
  for (auto [Multiple, Zeros] : T.alignmentsWithout(Failing))
    Multiple->LowZeroBits = std::max<unsigned>(Multiple->LowZeroBits, Zeros);
}

void Machine::addGap(Gap Unseen) {
  Gaps.push_back(std::move(Unseen));
  Log.IsComplete = false;
}

Value Machine::loadInteger(const Place &From, bool IsConst) {
  if (const Term *Number =
          Setting.Globals ? Setting.Globals->load(*this, From) : nullptr)
    return {Number, Origins(From.Address.From & FromThread)};
  Value Loaded = Mem.load(From);
  if (const auto *Data = dyn_cast<Opaque>(Loaded.T);
      Data && !Setting.Concrete && !isa<Choice>(From.Address.T) &&
      !baseOf(From.Address.T) && !From.Shift &&
      Data->Why == Imprecision::Memory && (!Host || IsConst))
    Loaded.T = T.opaque(Data->Classes, Data->Why,
                        T.define(Definition::Loaded, From.Address.T));
  return Loaded;
}

static void markRowDependence(const Guard *Guards) {
  for (const Guard *G = Guards; G && !G->GovernsRows; G = G->Outer)
    G->GovernsRows = true;
}

void Machine::record(const Operation &Op, const CallPath *Site,
                     const EventKind &What) {
  if (Active == Never || Host ||
      (Setting.Concrete && !Setting.Concrete->records(Site)))
    return;
  T.Steps += 6;
  Sites.insert(Site);
  const Event &New = Log.Events.emplace_back(
      Event{&Op, What, Site, Active, exited(), returned(), Guards, Loop});
  if (Op.Rule == Contract::OncePerObject &&
      llvm::any_of(New.subjects(),
                   [](const Value &Object) { return Object.From & FromYZ; }))
    markRowDependence(Guards);
}

bool Machine::hasTooManySites() const { return Sites.size() > MaxSites; }

void Machine::mark(Progress::Form Kind) {
  if (Setting.Watcher && Kind == Progress::Poll)
    ++Setting.Watcher->Polls;
  if (Setting.Concrete && Loop && Kind == Progress::Poll)
    Setting.Concrete->noteSpin();
  if (Host || Setting.Concrete || Active == Never ||
      (!Log.Events.empty() && Log.Events.back().marks(Kind) &&
       Log.Events.back().Active == Active))
    return;
  Log.Events.push_back({.Op = &operationOf(Synthetic::Note),
                        .What = Progress{Kind},
                        .Active = Active,
                        .Guards = Guards,
                        .Loop = Loop});
}

void Machine::noteUse(const Value &Used, const Stmt *At) {
  if (Used.From & FromYZ)
    markRowDependence(Guards);
  if (Used.Undefined && Used.Undefined->May.intersects(Conds.possible(Active)))
    record(operationOf(Synthetic::Note), siteAt(At),
           UndefinedUse{Used.Undefined});
}

bool Machine::mayBeSpin(size_t First) const {
  bool Peeks = false;
  for (const Event &E : llvm::drop_begin(Log.Events, First)) {
    if (!E.as<Progress>() && !E.as<PhaseTest>())
      return false;
    Peeks |= E.as<PhaseTest>() && !E.waits();
  }
  return Peeks;
}

void Machine::noteSpin(size_t First, size_t LastRound, Cond Leavers) {
  auto Rounds = llvm::drop_begin(Log.Events, First);
  for (const Event &Last : llvm::drop_begin(Log.Events, LastRound)) {
    const auto *Test = Last.as<PhaseTest>();
    Cond Own = Test ? Conds.both(Leavers, Conds.of(Conds.possible(Last.Active)))
                    : Never;
    if (Own == Never ||
        Conds.without(Own, Conds.both(Last.Active, Test->Succeeds)) != Never)
      continue;
    auto IsSame = [&](const Value &A, const Value &B) {
      return !A.T || Terms::same(T.within(A.T, Last.Active),
                                 T.within(B.T, Last.Active));
    };
    if (llvm::all_of(Rounds, [&](const Event &E) {
          const auto *Other = E.as<PhaseTest>();
          return E.Site != Last.Site ||
                 (IsSame(Other->Mbarrier, Test->Mbarrier) &&
                  IsSame(Other->Parity, Test->Parity));
        }))
      for (Event &E : Rounds)
        if (E.Site == Last.Site)
          E.as<PhaseTest>()->Blocks = true;
  }
}

void Machine::pushGuard(Guard New) {
  New.Outer = Guards;
  New.Depth = depthOf(Guards) + 1;
  Guards = T.make(New);
}

Cond Machine::enterGuard(const Expr *Condition, const Value &Holds, bool Side) {
  if (Setting.Watcher && Holds.Undefined)
    Setting.Watcher->use(Holds, AccessWatcher::Branch);
  Cond Passes = T.isNonZero(Holds.T), Before = Active;
  if (Setting.Opened && Setting.Opened->Condition == Condition)
    Passes = Setting.Opened->IsNegated ? Never : Always;
  Active = Side ? Conds.both(Before, Passes) : Conds.without(Before, Passes);
  if (!(Holds.From & FromThread) || Before == Never || Setting.Concrete)
    return Conds.without(Before, Active);

  Guard New{nullptr,      0,      Condition, !Side, Holds.From, Holds.Test,
            pathOf(*Top), Before, Active};
  pushGuard(New);
  IndexTests += Conds.isKnown(Passes);
  if (Side)
    Passing[Condition] |= Conds.possible(Active);
  auto IsSame = [&](const Guard &Other) {
    return Other.Condition == Condition && Other.IsNegated == New.IsNegated;
  };
  if (Active == Never && Conds.isKnown(Conds.simplify(Passes, Before)) &&
      UnpassedGuards.size() < MaxUnpassedGuards &&
      llvm::none_of(UnpassedGuards, IsSame))
    UnpassedGuards.push_back(New);
  return Conds.without(Before, Active);
}

} // namespace cuda_warp
