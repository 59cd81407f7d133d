#include "analysis/domain/Terms.h"
#include "analysis/domain/Object.h"

using namespace llvm;

namespace cuda_warp {

/// Beyond this many alternatives, only their uniformity is kept.
static constexpr unsigned MaxArms = 8;
/// The same goes for conditions with more detours than these. A tile
/// scheduler's arithmetic would otherwise double them at every step.
static constexpr unsigned MaxPlainDetours = 32, MaxDetours = 256;

Terms::Terms(unsigned Threads, Conditions &Conds)
    : Threads(Threads), Conds(Conds) {
  Zero = constant(0);
  Identity = perThread([](unsigned Thread) { return Thread; });
}

const Known *Terms::constant(int64_t Value) {
  const Known *&Slot = uint64_t(Value) < SmallConstants.size()
                           ? SmallConstants[Value]
                           : Constants[Value];
  if (!Slot)
    Slot = make(Known{{Term::Form::Known}, Value, Value});
  return Slot;
}

const Known *Terms::known(ArrayRef<int64_t> Values) {
  Steps += Threads / 16;
  int64_t Min = Values[0], Max = Values[0];
  for (int64_t Value : Values) {
    Min = std::min(Min, Value);
    Max = std::max(Max, Value);
  }
  if (Min == Max)
    return constant(Min);
  if (const Known *Found = Vectors.lookup(Values))
    return Found;
  ArrayRef<int64_t> Kept = keep(Values);
  return Vectors[Kept] =
             make(Known{{Term::Form::Known}, Min, Max, Kept.data()});
}

Opaque *Terms::opaque(Partition Classes, Imprecision Why,
                      const Definition &Source) {
  return make(
      Opaque{{Term::Form::Opaque}, Why, 0, false, -1, Never, Classes, Source});
}

const Term *Terms::addressOf(Object &Base, int64_t Offset) {
  return join({{Term::Form::Sum}, &Base, nullptr, constant(Offset)});
}

Sum Terms::split(const Term *T) {
  if (const auto *S = dyn_cast<Sum>(T))
    return *S;
  if (const auto *K = dyn_cast<Known>(T))
    return {{Term::Form::Sum}, nullptr, nullptr, K};
  return {{Term::Form::Sum}, nullptr, abstract(T), Zero};
}

const Term *Terms::join(const Sum &Parts) {
  if (!Parts.Base && !Parts.Symbol)
    return Parts.Offset;
  if (!Parts.Base && Parts.Offset == Zero)
    return Parts.Symbol;
  return make(Parts);
}

bool Terms::same(const Term *A, const Term *B) {
  if (A == B)
    return true;
  if (isa<Choice>(A) && isa<Choice>(B))
    return equal(cast<Choice>(A)->Arms, cast<Choice>(B)->Arms,
                 [](Choice::Arm L, Choice::Arm R) {
                   return L.When == R.When && same(L.Value, R.Value);
                 });
  const auto *L = dyn_cast<Sum>(A), *R = dyn_cast<Sum>(B);
  return L && R && L->Base == R->Base && L->Symbol == R->Symbol &&
         L->Offset == R->Offset;
}

/// A choice may have been built on the stack.
const Term *Terms::persist(const Term *T) {
  const auto *Options = dyn_cast<Choice>(T);
  return Options ? make(Choice{{Term::Form::Choice}, keep(Options->Arms)}) : T;
}

const Opaque *Terms::abstract(const Term *T) {
  if (const auto *Already = dyn_cast<Opaque>(T))
    return Already;
  escape(T);
  return opaque(classesOf(T), whyUnknown(T),
                define(Definition::Copy, persist(T)));
}

bool Terms::isTooComplex(Cond C) {
  unsigned Detours = Conds.detoursOf(C);
  if (Detours <= MaxPlainDetours || Detours > MaxDetours)
    return Detours > MaxDetours;
  // Elections and known sets of threads are what verdicts are made of.
  Conditions::Parts Parts = Conds.partsOf(C);
  return all_of(Parts.Leaves,
                [](Cond Leaf) { return Leaf == Never || Leaf == Always; }) &&
         all_of(Parts.Questions, [&](unsigned Asked) {
           return is_contained({Question::Uniform, Question::PerClass},
                               Conds.question(Asked).Kind);
         });
}

const Term *Terms::boolean(Cond Holds) {
  if (Holds == Never || Holds == Always)
    return constant(Holds == Always);
  if (const Term *Found = Booleans.lookup(Holds))
    return Found;
  if (Conds.isKnown(Holds))
    return Booleans[Holds] = blend(Conds.possible(Holds), constant(1), Zero);
  const Term *Result = make(Choice{
      {Term::Form::Choice},
      keep<Choice::Arm>({{Holds, constant(1)}, {Conds.negate(Holds), Zero}})});
  if (isTooComplex(Holds))
    Result = boolean(Conds.select(ask(classesOf(Holds), whyUnknown(Holds),
                                      define(Definition::Copy, Result)),
                                  Conds.of(Conds.possible(Holds)),
                                  Conds.of(Conds.certain(Holds))));
  return Booleans[Holds] = Result;
}

const Known *Terms::blend(const ThreadSet &If, const Known *Then,
                          const Known *Else) {
  return perThread([&](unsigned Thread) {
    return If.contains(Thread) ? (*Then)[Thread] : (*Else)[Thread];
  });
}

const Term *Terms::choose(Cond If, const Term *Then, const Term *Else) {
  if (If == Always || same(Then, Else))
    return Then;
  if (If == Never)
    return Else;
  return choose({{If, Then}, {Conds.negate(If), Else}});
}

static bool isZeroOrOne(const Choice::Arm &Arm) {
  const auto *K = dyn_cast<Known>(Arm.Value);
  return K && K->Min >= 0 && K->Max <= 1;
}

static bool isFunctionOrNull(const Choice::Arm &Arm) {
  const Object *Base = baseOf(Arm.Value);
  return Base ? Base->Kind == Object::Function : constantOf(Arm.Value) == 0;
}

const Term *Terms::choose(ArrayRef<Choice::Arm> Given) {
  SmallVector<Choice::Arm, MaxArms + 1> Arms;
  auto Add = [&](Cond When, const Term *Value) {
    if (When == Never)
      return;
    for (Choice::Arm &Arm : Arms) {
      if (!same(Arm.Value, Value)) {
        // Known values for separate threads fit in one vector.
        if (!isa<Known>(Value) || !isa<Known>(Arm.Value) ||
            Conds.possible(When).intersects(Conds.possible(Arm.When)))
          continue;
        Arm.Value = blend(Conds.possible(When), cast<Known>(Value),
                          cast<Known>(Arm.Value));
      }
      Arm.When = Conds.either(Arm.When, When);
      return;
    }
    Arms.push_back({When, Value});
  };
  for (auto [When, Value] : Given) {
    if (const auto *Nested = dyn_cast<Choice>(Value))
      for (const Choice::Arm &Arm : Nested->Arms)
        Add(Conds.both(When, Arm.When), Arm.Value);
    else
      Add(When, Value);
  }
  Steps += Arms.size();

  if (Arms.size() <= 1)
    return Arms.empty() ? Zero : Arms[0].Value;
  if (all_of(Arms, isZeroOrOne)) {
    Cond Holds = Never;
    for (const Choice::Arm &Arm : Arms)
      Holds = Conds.either(Holds, Conds.both(Arm.When, isNonZero(Arm.Value)));
    return boolean(Holds);
  }
  if (any_of(Arms, [&](Choice::Arm Arm) { return isTooComplex(Arm.When); })) {
    Choice All{{Term::Form::Choice}, Arms};
    if (!all_of(Arms, isFunctionOrNull))
      return abstract(&All);
    // Which kernels a pointer may hold matters more than when it does.
    Partition Classes = classesOf(&All);
    Cond Left = Always;
    for (Choice::Arm &Arm : drop_end(Arms)) {
      Arm.When = Conds.both(Left, ask(Classes, whyUnknown(Arm.When)));
      Left = Conds.without(Left, Arm.When);
    }
    Arms.back().When = Left;
  }
  if (Arms.size() > MaxArms) {
    // The first arm is the newest assignment, and the likeliest to be read.
    Choice Rest{{Term::Form::Choice}, ArrayRef(Arms).drop_front()};
    Arms = {Arms[0], {Conds.negate(Arms[0].When), abstract(&Rest)}};
  }
  return make(Choice{{Term::Form::Choice}, keep<Choice::Arm>(Arms)});
}

const Term *Terms::within(const Term *T, Cond Care) {
  const auto *Options = dyn_cast<Choice>(T);
  if (!Options || Care == Always || Care == Never)
    return T;
  SmallVector<Choice::Arm, MaxArms> Arms;
  bool Changed = false;
  for (auto [When, Value] : Options->Arms) {
    Cond Simpler =
        Conds.both(When, Care) == Never ? Never : Conds.simplify(When, Care);
    Changed |= Simpler != When;
    if (Simpler != Never)
      Arms.push_back({Simpler, Value});
  }
  if (!Changed || Arms.empty())
    return T;
  // Outside Care the arms may now overlap, so they are not merged again.
  return Arms.size() == 1
             ? Arms[0].Value
             : make(Choice{{Term::Form::Choice}, keep<Choice::Arm>(Arms)});
}

} // namespace cuda_warp
