// Loads and stores, and what becomes of their values.

#include "analysis/pipeline/AccessRecorder.h"
#include "analysis/pipeline/Strand.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

/// A larger object is copied as a range.
static constexpr uint64_t MaxScatteredBytes = 1'024;
/// What the play takes for the access of one warp, in steps of the evaluator.
static constexpr uint64_t StepsPerWarp = 3;

void AccessRecorder::start() {
  const RunSetup &Setup = Own.Run.Setup;
  FollowsValues = Setup.Watches->Marked;
  M.SpecialRegisters["warpid"] = WarpSlot =
      M.T.opaque(M.T.eachWarp(), Imprecision::RunTimeValue);
  // Before sm_90 there is no overlap, and code leaves the wait out.
  unsigned Architecture = 0;
  StringRef(M.U.Context.getTargetInfo().getTargetOpts().CPU)
      .drop_until(llvm::isDigit)
      .take_while(llvm::isDigit)
      .getAsInteger(10, Architecture);
  MissesEarlierKernel =
      Setup.Input.Overlaps && Architecture >= 90 &&
      !(Setup.Kernel.Effects & (AwaitsEarlierKernel | CallsIndirectly));
}

const CallPath *AccessRecorder::site() {
  return Current ? M.siteAt(Current->At, Current->Index)
                 : M.siteAt(M.Latest ? M.Latest : M.Top->Function->getBody());
}

ThreadSet AccessRecorder::certainThreads() {
  return M.Loop                      ? ThreadSet()
         : M.Conds.isKnown(M.Active) ? Own.activeThreads()
                                     : M.Conds.certain(M.Active);
}

bool AccessRecorder::runsAlone() const {
  return Own.Threads.size() == Own.Run.Code.Shape.threads() &&
         Own.Run.Code.Blocks == 1;
}

bool AccessRecorder::needs(SourceRef Code) const {
  return Own.Run.Given.Addresses.contains(Code.as<void>());
}

void AccessRecorder::mute(bool Silent) {
  ClusterRun::Sightings &Seen = Own.Run.Seen;
  if (Silent && !std::exchange(Seen.SkipsRounds, true) && runsAlone())
    Seen.AccessesBeforeSkip = Own.Run.Code.Accesses.size();
  // The lanes may have met in what was left out.
  if (std::exchange(IsMuted, Silent) && !Silent)
    Own.add({.Kind = Step::OrderLanes}, Own.Threads - Own.Exited);
}

void AccessRecorder::report(HazardKind Kind, unsigned Thread, int64_t Number,
                            int64_t Expected, std::optional<Accessor> Earlier) {
  if (certainThreads().contains(Thread) && !M.IsStopped)
    Own.Run.Hazards->report({.Kind = Kind,
                             .At = {Own.Block, Thread, site()},
                             .Earlier = Earlier,
                             .Number = Number,
                             .Expected = Expected});
}

bool AccessRecorder::isShared(const Term *Given) {
  if (const auto *Options = dyn_cast<Choice>(Given))
    return llvm::any_of(Options->Arms, [&](const Choice::Arm &Arm) {
      return isShared(Arm.Value);
    });
  const auto *Places =
      isa<Sum>(Given) ? cast<Sum>(Given)->Offset : dyn_cast<Known>(Given);
  std::optional<SharedAddress> Shared =
      Places ? SharedAddress::decode(Places->Max) : std::nullopt;
  return Shared && Shared->Offset < AddressSpace::everything().Size &&
         (Shared->Offset || !Places->isConstant());
}

void AccessRecorder::demand(Dependencies &Lacking) {
  for (const Opaque *Unknown : Lacking.Unresolved)
    if (Unknown->Source.Origin)
      Own.Run.Wanted.Addresses.insert(Unknown->Source.Origin.as<void>());
}

void AccessRecorder::use(const Value &Used, Use How) {
  if (Used.Undefined && How != Arithmetic) {
    const auto *Cause = Used.Undefined->Shuffle.as<Hazard>();
    if (Used.Undefined->May.intersects(M.Conds.possible(M.Active)))
      Own.Run.Seen.MayUses[Cause] |= How;
    if (Used.Undefined->Must.intersects(certainThreads()))
      Own.Run.Seen.MustUses[Cause] |= How;
  }
  const auto *Part =
      Multiplies.empty() ? nullptr : dyn_cast_if_present<Opaque>(Used.T);
  if (!Part || Part->Source.Operands.empty() || IsMuted)
    return;
  if (auto Running = Multiplies.find(Part->Source.Operands[0]);
      Running != Multiplies.end()) {
    for (const auto &[Multiply, Threads] : Running->second)
      add({.In = Space::Accumulators, .Address = {Multiply}},
          Threads & certainThreads());
    Multiplies.erase(Running);
  }
}

void AccessRecorder::handOver(const Place &Where, bool MayWrite,
                              Imprecision Why) {
  if (IsMuted || !isShared(Where.Address.T))
    return;
  if (Why == Imprecision::SkippedCall || Why == Imprecision::OpaqueCode)
    Own.Run.Seen.Unseen = site();
  else if (MayWrite)
    touchUnknown({.Kind = Access::Write, .Site = site()},
                 M.T.within(Where.Address.T, M.Active));
}

unsigned AccessRecorder::add(Access New, const ThreadSet &Threads) {
  std::deque<Access> &All = Own.Run.Code.Accesses;
  unsigned Index = All.size();
  New.Site = New.Site ? New.Site : site();
  ThreadSet Certain = New.IsCertain ? Threads & certainThreads() : ThreadSet();
  if (Certain != Threads && New.IsCertain) {
    Dependencies Lacking(M.T);
    demand(Lacking.add(M.Active));
    // A size among the arguments may be all that is missing. In a pipeline, one
    // more guess could contradict the others.
    if (Lacking.Loads.empty() && Lacking.Unresolved.empty() &&
        !Own.Run.Setup.Sketch.HasMbarriers)
      Own.demand(Lacking);
  }
  if (!New.IsScattered && New.Kind != Access::Read)
    MarkedBytes.clear();
  for (const ThreadSet &Part : {Certain, Threads - Certain}) {
    if (Part.empty())
      continue;
    New.IsCertain = Part == Certain;
    All.push_back(New);
    ++Accesses;
    M.T.Steps += StepsPerWarp * Part.warpCount();
    Own.add({.Kind = Step::Touch, .Target = unsigned(All.size() - 1)}, Part);
  }
  return Index;
}

Contents AccessRecorder::contentsOf(const Value &Content) {
  auto Labels = [](const Known *Numbers) {
    return PerThread{Numbers->Min, Numbers->PerThread};
  };
  auto OwnFamily =
      uint32_t(Contents::FirstOwnFamily + Own.Run.Code.Accesses.size());
  if (!Content.T)
    return {OwnFamily, Labels(M.T.eachThread()), true};
  const Term *Stored = M.T.within(Content.T, M.Active);
  if (const auto *Numbers = dyn_cast<Known>(Stored))
    return {Contents::Numbers, Labels(Numbers)};
  if (const auto *Data = dyn_cast<Opaque>(Stored);
      Data && Data->Source.Kind == Definition::Loaded)
    if (const auto *From = dyn_cast<Known>(Data->Source.Operands.back());
        From && !isShared(From) &&
        !WrittenRegions.contains(regionOf(From->Max)))
      return {Contents::GlobalElements, Labels(From)};
  return {OwnFamily, Labels(M.T.classesOf(Stored)),
          Content.From & Exchanged ||
              M.T.whyUnknown(Stored) > Imprecision::Loop};
}

void AccessRecorder::noteGlobal(Access::Form Kind, const Term *Address,
                                const Value &Content) {
  use(Content, Output);
  Own.Run.Seen.HasOutput |= Kind != Access::Read;
  if (const auto *Target = dyn_cast<Known>(Address);
      Target && Kind != Access::Read)
    WrittenRegions.insert(regionOf(Target->Max));
  const auto *Places = MissesEarlierKernel && Kind == Access::Read
                           ? dyn_cast<Known>(Address)
                           : nullptr;
  if (unsigned Thread = M.Conds.possible(M.Active).first();
      Places && regionOf((*Places)[Thread]) > 0 &&
      regionOf((*Places)[Thread]) < FirstGlobalRegion)
    report(HazardKind::EarlyLaunch, Thread);
}

/// Takes the marks of unwritten memory through shared memory.
Value AccessRecorder::carryMarks(const Access &New, const Known &Places,
                                 const ThreadSet &Threads,
                                 const Value &Content) {
  if (!runsAlone())
    return {};
  const UndefinedLanes *Stored = Content.Undefined;
  const Hazard *Cause = Stored ? Stored->Shuffle.as<Hazard>() : nullptr;
  ThreadSet Certain = certainThreads(), Marked;
  if (Cause && Cause->Kind == HazardKind::Unwritten)
    Marked = Stored->Must & Certain;
  for (unsigned Thread : Threads)
    for (int64_t First = Places[Thread] + New.Shift;
         int64_t Byte : llvm::seq(First, First + New.Size)) {
      if (New.Kind != Access::Read && Marked.contains(Thread)) {
        MarkedBytes[Byte] = Cause;
      } else if (New.Kind != Access::Read) {
        MarkedBytes.erase(Byte);
      } else if (const Hazard *Held = MarkedBytes.lookup(Byte)) {
        Cause = Held;
        Marked.insert(Thread);
      }
    }
  Value Marks;
  if (New.Kind == Access::Read && Cause)
    Marks.Undefined = M.V.undefinedIn(Marked, Marked, Cause);
  return Marks;
}

Value AccessRecorder::touchKnown(Access New, const Known &Places,
                                 const Value &Content) {
  ClusterRun &Run = Own.Run;
  ThreadSet Threads = Own.activeThreads();
  auto VariableOf = [&](int64_t Low, int64_t High) {
    std::optional<SharedAddress> First = SharedAddress::decode(Low + New.Shift);
    std::optional<ByteRange> Whole =
        First ? Run.Addresses.variableAt(First->Offset) : std::nullopt;
    return Whole && High - Low + First->Offset + New.Size <=
                        Whole->Begin + Whole->Size
               ? Whole
               : std::nullopt;
  };
  if (std::optional<ByteRange> Whole = VariableOf(Places.Min, Places.Max)) {
    Variables[New.Site] = *Whole;
  } else {
    M.T.Steps += Threads.size() / 4;
    ThreadSet Inside, Certain = certainThreads();
    for (unsigned Thread : Threads) {
      if (std::optional<ByteRange> One =
              VariableOf(Places[Thread], Places[Thread])) {
        Inside.insert(Thread);
        Variables[New.Site] = *One;
      } else if (Certain.contains(Thread) &&
                 SharedAddress::decode(Places[Thread])) {
        Run.Seen.OutOfBounds = New.Site;
        Run.Seen.WritesOutOfBounds |= New.Kind != Access::Read;
      }
    }
    Threads = Inside;
  }
  New.IsScattered = true;
  New.Address = {Places.Min, Places.PerThread};
  New.Repeat = New.Kind == Access::Read ? Repeats[New.Site]++ : 0;
  add(New, Threads);
  Value Marks =
      FollowsValues ? carryMarks(New, Places, Threads, Content) : Value();
  if (FollowsValues && New.Kind == Access::Read)
    if (MarkedRead Marked = Run.Setup.Watches->Marked->lookup(
            {Own.Block, New.Site, New.Repeat});
        Marked.Cause)
      Marks.Undefined =
          M.V.undefinedIn(Marked.Threads & Threads, {}, Marked.Cause);
  return Marks;
}

void AccessRecorder::touchUnknown(Access New, const Term *Address) {
  ClusterRun &Run = Own.Run;
  std::optional<SharedAddress> Near = SharedAddress::decode(
      (*M.T.split(Address).Offset)[M.Conds.possible(M.Active).first()]);
  std::optional<ByteRange> Whole =
      Near ? Run.Addresses.variableAt(Near->Offset) : std::nullopt;
  if (!Whole && Variables.contains(New.Site))
    Whole = Variables.lookup(New.Site);
  if (!Whole && !Near && !(Current && Current->has("shared")))
    return;
  Dependencies Lacking(M.T);
  demand(Lacking.add(Address));
  if (Whole && llvm::is_contained(Lacking.Unresolved, WarpSlot))
    Run.Hazards->report(
        {.Kind = HazardKind::WarpSlotIndex,
         .At = {Own.Block, M.Conds.possible(M.Active).first(), New.Site},
         .Owner = Own.Block,
         .Offset = Whole->Begin});
  auto [Begin, Size] = Whole.value_or(AddressSpace::everything());
  New.IsCertain = false;
  New.Address = {SharedAddress{Near ? Near->Rank : Own.Rank, Begin}.encode()};
  New.Shift = 0;
  New.Size = Size;
  add(New, Own.activeThreads());
}

Value AccessRecorder::touch(Access New, const Place &Where,
                            const Value &Content) {
  if (M.Active == Never || !Where.Address.T || baseOf(Where.Address.T))
    return {};
  use(Where.Address, Output);
  const Term *Address = M.T.within(Where.Address.T, M.Active);
  Value Marks;
  if (const auto *Options = dyn_cast<Choice>(Address)) {
    for (auto [When, Arm] : Options->Arms) {
      llvm::SaveAndRestore Some(M.Active, M.Conds.both(M.Active, When));
      Marks = M.V.dependOn(Marks,
                           touch(New, {Arm, Where.Bits, Where.Shift}, Content));
    }
    return Marks;
  }
  const auto *Places = dyn_cast<Known>(Address);
  const ThreadSet &Users = M.Conds.possible(M.Active);
  if (Users.empty())
    return {};
  if (Places && !SharedAddress::decode((*Places)[Users.first()])) {
    noteGlobal(New.Kind, Address, Content);
    return {};
  }
  use(Content, Other);
  if (IsMuted)
    return {};
  New.Shift = Where.Shift / 8;
  New.Size = llvm::divideCeil(Where.Shift % 8 + Where.Bits, 8);
  New.Site = site();
  if (!Places || Where.Bits > MaxScatteredBytes * 8) {
    Own.Run.Seen.HasOutput |= New.Kind != Access::Read;
    touchUnknown(New, Address);
    return {};
  }
  if (New.Kind != Access::Read)
    New.Written = contentsOf(Content);
  return touchKnown(New, *Places, Content);
}

} // namespace cuda_warp
