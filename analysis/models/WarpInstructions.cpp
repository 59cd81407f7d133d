// The instructions that exchange values between the lanes of a member mask.

#include "analysis/models/Instructions.h"

using namespace llvm;

namespace cuda_warp {

static unsigned firstOfWarp(unsigned Thread) { return Thread & -WarpSize; }

/// The active threads, if the same ones are active whenever any are.
static std::optional<ThreadSet> definiteThreads(Machine &M) {
  const ThreadSet &Possible = M.Conds.possible(M.Active);
  // A warp-wide question decides only whether a warp is here at all.
  Partition Classes =
      M.T.classesOf(M.Conds.simplify(M.Active, M.Conds.of(Possible)));
  for (unsigned Thread : Possible) {
    unsigned Leader = firstOfWarp(Thread) +
                      std::countr_zero(Possible.lanesOf(Thread / WarpSize));
    if ((*Classes)[Thread] != (*Classes)[Leader])
      return std::nullopt;
  }
  return Possible;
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

static Results shuffle(Machine &M, const Instruction &I) {
  Terms &T = M.T;
  const Value &Input = I.Sources[0], &Lane = I.Sources[1], &Mask = I.Sources[3];
  const auto *B = dyn_cast<Known>(Lane.asWritten());
  const auto *C = dyn_cast<Known>(I.Sources[2].asWritten());
  const CallPath *Site = M.siteAt(I.At, I.Index);
  if (!B || !C) {
    M.record(*I.Op, Site, Mask);
    if (isUniformInWarps(T, Input.T))
      return {Input, Value(T.opaque(T.eachThread(), Ignorance::RunTimeValue))};
    bool IsBroadcast = I.has("idx") && constantOf(I.Sources[2].T) == 31;
    Value Result = M.V.functionOf(Lane, T.whyUnknown(Input.T),
                                  IsBroadcast ? T.eachWarp() : T.eachThread());
    Result.From |= Input.From & FromThread;
    return {Result};
  }

  ThreadSet InRange;
  const Known &Source = *sourceThreads(T, I, *B, *C, &InRange);
  Value Read = Lane;
  Read.T = Lane.AsWritten && isa<Known>(Lane.T)
               ? sourceThreads(T, I, *cast<Known>(Lane.T), *C)
               : &Source;
  Values::setAsWritten(Read, &Source);
  M.record(*I.Op, Site, {Mask, Read});

  // Live lanes that are elsewhere may be at a matching shuffle: the judge of
  // masks decides that. These cannot be.
  const ThreadSet &Here = M.Conds.possible(M.Active);
  ThreadSet Alive = M.Conds.everyone() - M.Conds.certain(M.exited());
  const auto *Members = dyn_cast<Known>(Mask.T);
  ThreadSet Unreliable, Absent, Inherited;
  for (unsigned Thread : Here) {
    unsigned From = Source[Thread];
    if (!Alive.contains(From) ||
        (Members && !((*Members)[Thread] >> From % WarpSize & 1)))
      Absent.insert(Thread);
    else if (Input.Undefined && Input.Undefined->Threads.contains(From))
      Inherited.insert(Thread);
    else if (!Here.contains(From))
      Unreliable.insert(Thread);
  }
  T.Steps += T.Threads / 16;

  Value Result =
      M.V.map(Input, [&](const Term *Part) { return gather(T, Part, Source); });
  Result.From |= Lane.From & FromThread;
  if (!I.has("idx"))
    Result.From |= Exchanged;
  if (!(Unreliable | Absent).empty())
    Result = M.V.choose(
        M.Conds.of(Unreliable | Absent),
        Value(T.opaque(T.eachThread(), Ignorance::RunTimeValue)), Result);
  Result.Undefined = M.V.undefinedIn(
      Absent | Inherited, Input.Undefined ? Input.Undefined->Shuffle : Site);
  return {Result, Value(T.boolean(M.Conds.of(InRange)), FromLane)};
}

/// For each thread, folds \p Input over the lanes of its mask that are here.
template <typename Fn>
static const Known *foldLanes(Machine &M, const Term *Input, const Value &Mask,
                              int64_t Start, Fn Step) {
  const auto *Values = dyn_cast<Known>(Input);
  const auto *Members = dyn_cast<Known>(Mask.T);
  std::optional<ThreadSet> Here =
      Values && Members ? definiteThreads(M) : std::nullopt;
  if (!Here)
    return nullptr;
  M.T.Steps += M.T.Threads / 2;
  return M.T.perThread([&](unsigned Thread) {
    int64_t Result = Start;
    for (uint32_t Lanes = (*Members)[Thread] & Here->lanesOf(Thread / WarpSize);
         Lanes; Lanes &= Lanes - 1) {
      unsigned Lane = std::countr_zero(Lanes);
      Result = Step(Result, Lane, (*Values)[firstOfWarp(Thread) + Lane],
                    (*Values)[Thread]);
    }
    return Result;
  });
}

static Value vote(Machine &M, const Instruction &I, const Value &Mask) {
  Value Holds = M.V.truthOf(I.Sources[0]);
  bool IsBallot = I.has("ballot"), IsAny = I.has("any"), IsAll = I.has("all");
  const Known *Tally = foldLanes(
      M, Holds.T, Mask, IsBallot || IsAny ? 0 : 1,
      [&](int64_t Result, unsigned Lane, int64_t Theirs, int64_t Own) {
        return IsBallot ? Result | Theirs << Lane
               : IsAny  ? Result | Theirs
                        : Result & (IsAll ? Theirs : Theirs == Own);
      });
  if (Tally || ((IsAny || IsAll) && isUniformInWarps(M.T, Holds.T)))
    return M.V.dependOn(Value(Tally ? Tally : Holds.T, Exchanged), Holds);

  Value Result = unknownPerMask(M, Holds, Mask);
  if (IsBallot && constantOf(Mask.T) == UINT32_MAX) {
    Opaque *Named = M.T.make(*cast<Opaque>(Result.T));
    Named->Members = M.Conds.both(M.Active, M.T.isNonZero(Holds.T));
    Result.T = Named;
  }
  return Result;
}

static Value reduce(Machine &M, const Instruction &I, const Value &Mask) {
  const Value &Input = I.Sources[0];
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
            foldLanes(M, M.T.convert(Input.asWritten(), *Type, *Type), Mask,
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
  const Value &Input = I.Sources[0];
  if (I.has("all"))
    return {unknownPerMask(M, Input, Mask)};
  if (const Known *Peers = foldLanes(
          M, Input.asWritten(), Mask, 0,
          [](int64_t Result, unsigned Lane, int64_t Theirs, int64_t Own) {
            return Result | int64_t(Theirs == Own) << Lane;
          }))
    return {Value(Peers, Input.From & FromThread)};
  return {
      M.V.functionOf({Input, Mask}, Ignorance::RunTimeValue, M.T.eachWarp())};
}

/// The ISA elects the same lane for the same mask every time.
static Results elect(Machine &M, const Value &Mask) {
  const Term *Members = M.T.convert(Mask.T, Word, Word);
  auto [It, IsNew] = M.Elections.try_emplace(Members);
  if (IsNew)
    It->second = {M.Conds.ask({isa<Known>(Members) ? Unknown::Election
                                                   : Unknown::PerClass,
                               M.T.eachThread(), Members}),
                  unknownPerMask(M, Mask, Mask).T};
  return {Value(It->second.second, FromLane),
          Value(M.T.boolean(It->second.first), FromLane)};
}

Value activeMask(Machine &M) {
  // Lanes that run together are some of those that are active, never more.
  Opaque *Mask = M.T.opaque(M.T.eachWarp(), Ignorance::RunTimeValue);
  Mask->Members = M.Active;
  return Value(Mask, FromLane);
}

Results executeInWarp(Machine &M, const Instruction &I) {
  SmallVector<Value, 4> Sources(I.Sources);
  Value &Mask = Sources.back() = M.V.convert(Sources.back(), Word, Word);
  Instruction Normal = I;
  Normal.Sources = Sources;
  if (I.Op->Does == Role::Shuffle)
    return shuffle(M, Normal);

  M.record(*I.Op, M.siteAt(I.At, I.Index), Mask);
  switch (I.Op->Does) {
  case Role::Vote:
    return {vote(M, Normal, Mask)};
  case Role::Reduce:
    return {reduce(M, Normal, Mask)};
  case Role::Match:
    return match(M, Normal, Mask);
  case Role::Elect:
    return elect(M, Mask);
  default:
    return {};
  }
}

} // namespace cuda_warp
