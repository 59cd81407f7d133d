// The instructions that exchange values between the lanes of a member mask.

#include "analysis/domain/Classes.h"
#include "analysis/models/Instructions.h"

using namespace llvm;

namespace cuda_warp {

static unsigned firstOfWarp(unsigned Thread) { return Thread & -WarpSize; }

/// Whether every lane that the active threads name is here too, or is gone. A
/// lane that is elsewhere may still take part, at another instruction.
static bool hasAllMembers(Machine &M, const Value &Mask) {
  const auto *Members = dyn_cast<Known>(Mask.T);
  const ThreadSet &Here = M.Conds.possible(M.Active);
  ThreadSet Elsewhere = (Here.roundedUpTo(WarpSize) & M.Conds.everyone()) -
                        Here - M.Conds.certain(M.exited());
  return Elsewhere.empty() ||
         (Members && !lanesNamedBy(Here, *Members).intersects(Elsewhere));
}

/// Whether the same lanes of a warp are active whenever any are.
static bool areLanesDefinite(Machine &M) {
  const ThreadSet &Possible = M.Conds.possible(M.Active);
  return dissenters(
             Possible,
             M.T.classesOf(M.Conds.simplify(M.Active, M.Conds.of(Possible))),
             WarpSize)
      .empty();
}

static Value unknownPerMask(Machine &M, const Value &Input, const Value &Mask) {
  Value Result = M.V.functionOf(Mask, M.T.whyUnknown(Input.T), M.T.eachWarp());
  Result.From |= (Input.From & FromThread) | Exchanged;
  return Result;
}

static bool isUniformInWarps(Terms &T, const Term *Input) {
  return T.refine(T.classesOf(Input), T.eachWarp()) == T.eachWarp();
}

/// The thread that each thread reads, by the ISA's pseudocode for shfl.sync.
static const Known *sourceThreads(Terms &T, const Instruction &I,
                                  const Known &B, const Known &C,
                                  ThreadSet *InRange = nullptr) {
  bool Up = I.has("up"), Down = I.has("down"), Butterfly = I.has("bfly");
  return T.perThread([&](unsigned Thread) {
    int Lane = Thread % WarpSize, Offset = B[Thread] & 31;
    int Segment = C[Thread] >> 8 & 31;
    int Last = (Lane & Segment) | (C[Thread] & 31 & ~Segment);
    int Source = Up          ? Lane - Offset
                 : Down      ? Lane + Offset
                 : Butterfly ? Lane ^ Offset
                             : (Lane & Segment) | (Offset & ~Segment);
    if (Up ? Source < Last : Source > Last)
      return Thread;
    if (InRange)
      InRange->insert(Thread);
    return firstOfWarp(Thread) + Source;
  });
}

static const Term *gather(Terms &T, const Term *Input, const Known &Source) {
  auto Move = [&](const Known &Values) {
    return T.perThread([&](unsigned Thread) {
      return Values[Source[Thread] < T.Threads ? Source[Thread] : Thread];
    });
  };
  if (const auto *Values = dyn_cast<Known>(Input))
    return Move(*Values);
  if (isUniformInWarps(T, Input))
    return Input;
  if (const auto *Parts = dyn_cast<Sum>(Input);
      Parts && (!Parts->Symbol || isUniformInWarps(T, Parts->Symbol))) {
    Sum Moved = *Parts;
    Moved.Offset = Move(*Parts->Offset);
    return T.join(Moved);
  }
  return T.opaque(T.classesOf(Move(*T.classesOf(Input))), T.whyUnknown(Input));
}

/// The active threads whose source lane is gone or outside their mask.
static UndefinedLanes readersOfAbsentLanes(Machine &M, const Known &Source,
                                           const Value &Mask) {
  Cond Gone = M.Conds.without(M.Conds.either(M.Exited, M.returned()), M.Active);
  ThreadSet Present = M.Conds.everyone() - M.Conds.certain(Gone);
  const ThreadSet &MayBeGone = M.Conds.possible(Gone);
  const auto *Members = dyn_cast<Known>(Mask.T);
  UndefinedLanes Readers;
  for (unsigned Thread : M.Conds.possible(M.Active)) {
    unsigned From = Source[Thread];
    if (!Present.contains(From) ||
        (Members && !((*Members)[Thread] >> From % WarpSize & 1)))
      Readers.Must.insert(Thread);
    else if (MayBeGone.contains(From) &&
             M.T.maySeparate(M.Active, Thread, From))
      Readers.May.insert(Thread);
  }
  M.T.Steps += M.T.Threads / 16;
  return Readers;
}

static Results shuffleFromAnywhere(Machine &M, const Instruction &I,
                                   const CallPath *Site) {
  Terms &T = M.T;
  Value Input = I.operand(Operand::Input);
  Value Result = Input;
  if (!isUniformInWarps(T, Input.T) || !areLanesDefinite(M)) {
    bool IsBroadcast =
        I.has("idx") && constantOf(I.operand(Operand::LaneBounds).T) == 31;
    Result =
        M.V.functionOf(I.operand(Operand::SourceLane), T.whyUnknown(Input.T),
                       IsBroadcast ? T.eachWarp() : T.eachThread());
    Result.From |= Input.From & FromThread;
  }
  if (Input.Undefined)
    Result.Undefined =
        M.V.undefinedIn({}, Input.Undefined->May.roundedUpTo(WarpSize), Site);
  return {Result, Value(T.opaque(T.eachThread(), Imprecision::RunTimeValue))};
}

static Results shuffle(Machine &M, const Instruction &I,
                       WarpExchange Exchange) {
  Terms &T = M.T;
  Value Input = I.operand(Operand::Input),
        Lane = I.operand(Operand::SourceLane);
  const auto *B = dyn_cast<Known>(Lane.T);
  const auto *C = dyn_cast<Known>(I.operand(Operand::LaneBounds).T);
  const CallPath *Site = M.siteAt(I.At, I.Index);
  if (!B || !C) {
    M.record(*I.Op, Site, Exchange);
    return shuffleFromAnywhere(M, I, Site);
  }

  ThreadSet InRange;
  const Known &Source = *sourceThreads(T, I, *B, *C, &InRange);
  Exchange.SourceThreads = M.V.map(Lane, [&](const Term *Given) {
    return Given != B && isa<Known>(Given)
               ? sourceThreads(T, I, *cast<Known>(Given), *C)
               : &Source;
  });
  M.record(*I.Op, Site, Exchange);

  // Live lanes that are elsewhere may be at a matching shuffle: the judge of
  // masks decides that. Their value is not this one, though.
  const ThreadSet &Here = M.Conds.possible(M.Active);
  UndefinedLanes Undefined = readersOfAbsentLanes(M, Source, Exchange.Mask);
  ThreadSet Unreliable = Undefined.Must;
  for (unsigned Thread : Here) {
    unsigned From = Source[Thread];
    if (!Here.contains(From))
      Unreliable.insert(Thread);
    if (Input.Undefined && Input.Undefined->Must.contains(From))
      Undefined.Must.insert(Thread);
    if (Input.Undefined && Input.Undefined->May.contains(From))
      Undefined.May.insert(Thread);
  }

  Value Result =
      M.V.map(Input, [&](const Term *Part) { return gather(T, Part, Source); });
  Result.From |= Lane.From & FromThread;
  if (!I.has("idx"))
    Result.From |= Exchanged;
  if (!Unreliable.empty())
    Result = M.V.choose(
        M.Conds.of(Unreliable),
        Value(T.opaque(T.eachThread(), Imprecision::RunTimeValue)), Result);
  Result.Undefined =
      M.V.undefinedIn(Undefined.Must, Undefined.May,
                      Input.Undefined ? Input.Undefined->Shuffle : Site);
  return {Result, Value(T.boolean(M.Conds.of(InRange)), FromLane)};
}

/// For each thread, folds \p Input over the lanes of its mask that are here.
template <typename Fn>
static const Known *foldLanes(Machine &M, const Term *Input, const Value &Mask,
                              int64_t Start, Fn Step) {
  const auto *Values = dyn_cast<Known>(Input);
  const auto *Members = dyn_cast<Known>(Mask.T);
  if (!Values || !Members || !areLanesDefinite(M) || !hasAllMembers(M, Mask))
    return nullptr;
  const ThreadSet &Here = M.Conds.possible(M.Active);
  M.T.Steps += M.T.Threads / 2;
  return M.T.perThread([&](unsigned Thread) {
    int64_t Result = Start;
    for (uint32_t Lanes = (*Members)[Thread] & Here.lanesOf(Thread / WarpSize);
         Lanes; Lanes &= Lanes - 1) {
      unsigned Lane = std::countr_zero(Lanes);
      Result = Step(Result, Lane, (*Values)[firstOfWarp(Thread) + Lane],
                    (*Values)[Thread]);
    }
    return Result;
  });
}

static Value vote(Machine &M, const Instruction &I, const Value &Mask) {
  Value Holds = M.V.truthOf(I.operand(Operand::Input));
  bool IsBallot = I.has("ballot"), IsAny = I.has("any"), IsAll = I.has("all");
  const Known *Tally = foldLanes(
      M, Holds.T, Mask, IsBallot || IsAny ? 0 : 1,
      [&](int64_t Result, unsigned Lane, int64_t Theirs, int64_t Own) {
        return IsBallot ? Result | Theirs << Lane
               : IsAny  ? Result | Theirs
                        : Result & (IsAll ? Theirs : Theirs == Own);
      });
  bool IsComplete = hasAllMembers(M, Mask);
  if (Tally ||
      ((IsAny || IsAll) && IsComplete && isUniformInWarps(M.T, Holds.T)))
    return M.V.dependOn(Value(Tally ? Tally : Holds.T, Exchanged), Holds);

  Value Result = unknownPerMask(M, Holds, Mask);
  if (IsBallot && IsComplete && constantOf(Mask.T) == UINT32_MAX) {
    Opaque *Named = M.T.make(*cast<Opaque>(Result.T));
    Named->Members = M.Conds.both(M.Active, M.T.isNonZero(Holds.T));
    Result.T = Named;
  }
  return Result;
}

static Value reduce(Machine &M, const Instruction &I, const Value &Mask) {
  Value Input = I.operand(Operand::Input);
  std::optional<IntType> Type = I.type();
  static constexpr std::pair<StringLiteral, Arith> Operators[] = {
      {"add", Arith::Add}, {"min", Arith::Min}, {"max", Arith::Max},
      {"and", Arith::And}, {"or", Arith::Or},   {"xor", Arith::Xor}};
  for (auto [Name, Op] : Operators) {
    if (!Type || !I.has(Name))
      continue;
    // The others may start from the thread's own value, which is a member.
    bool StartsAtZero = Op == Arith::Add || Op == Arith::Xor;
    constexpr int64_t Unset = INT64_MIN;
    if (const Known *Total =
            foldLanes(M, M.T.convert(Input.T, *Type, *Type), Mask,
                      StartsAtZero ? 0 : Unset,
                      [&](int64_t Result, unsigned, int64_t Theirs, int64_t) {
                        return Result == Unset
                                   ? Theirs
                                   : compute(Op, Result, Theirs, *Type);
                      }))
      return M.V.dependOn(Value(Total, Exchanged), Input);
  }
  return unknownPerMask(M, Input, Mask);
}

static Results match(Machine &M, const Instruction &I, const Value &Mask) {
  Value Input = I.operand(Operand::Input);
  if (I.has("all"))
    return {unknownPerMask(M, Input, Mask)};
  if (const Known *Peers = foldLanes(
          M, Input.T, Mask, 0,
          [](int64_t Result, unsigned Lane, int64_t Theirs, int64_t Own) {
            return Result | int64_t(Theirs == Own) << Lane;
          }))
    return {Value(Peers, Input.From & FromThread)};
  return {
      M.V.functionOf({Input, Mask}, Imprecision::RunTimeValue, M.T.eachWarp())};
}

/// The ISA elects the same lane for the same mask every time.
static Results elect(Machine &M, const Value &Mask) {
  const Term *Members = M.T.convert(Mask.T, Word, Word);
  auto [It, IsNew] = M.Elections.try_emplace(Members);
  if (IsNew)
    It->second = {M.Conds.ask({isa<Known>(Members) ? Question::Election
                                                   : Question::PerClass,
                               M.T.eachThread(), Members}),
                  unknownPerMask(M, Mask, Mask).T};
  return {Value(It->second.second, FromLane),
          Value(M.T.boolean(It->second.first), FromLane)};
}

Value activeMask(Machine &M) {
  // Lanes that run together are some of those that are active, never more.
  Opaque *Mask = M.T.opaque(M.T.eachWarp(), Imprecision::ActiveMask);
  Mask->Members = M.Active;
  return Value(Mask, FromLane);
}

Results executeInWarp(Machine &M, const Instruction &I) {
  Value Mask =
      M.V.convert(I.operand(Operand::MemberMask).asTested(), Word, Word);
  WarpExchange Exchange{
      Mask, I.Name.oneOf({"idx", "up", "down", "bfly", "all", "any", "uni",
                          "ballot", "add", "min", "max", "and", "or", "xor"})};
  if (I.Op->Does == Action::Shuffle)
    return shuffle(M, I, Exchange);

  M.record(*I.Op, M.siteAt(I.At, I.Index), Exchange);
  switch (I.Op->Does) {
  case Action::Vote:
    return {vote(M, I, Mask)};
  case Action::Reduce:
    return {reduce(M, I, Mask)};
  case Action::Match:
    return match(M, I, Mask);
  case Action::Elect:
    return elect(M, Mask);
  default:
    return {};
  }
}

} // namespace cuda_warp
