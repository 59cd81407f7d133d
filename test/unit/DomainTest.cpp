// The domain against plain enumeration: random expressions are built as terms,
// and worked out as numbers for every thread on several inputs.

#include "analysis/domain/Outcomes.h"
#include "analysis/domain/Valuation.h"
#include <gtest/gtest.h>
#include <random>

using namespace cuda_warp;
using namespace llvm;

namespace {

constexpr unsigned Threads = 72, Seeds = 300;
/// What two block-uniform arguments are in each run.
constexpr int64_t Inputs[][2] = {{0, 0},   {1, 3},  {2, 2},    {32, 5},
                                 {40, 64}, {71, 0}, {100, 33}, {-1, 7}};
constexpr unsigned Runs = std::size(Inputs);

struct Number {
  const Term *Symbolic;
  std::array<std::array<int64_t, Threads>, Runs> Plain;
};

struct Truth {
  Cond Symbolic;
  std::array<ThreadSet, Runs> Plain;
};

class RandomProgram {
public:
  explicit RandomProgram(unsigned Seed)
      : Conds(Threads), T(Threads, Conds), Random(Seed),
        Type{32, Seed % 2 == 0} {
    for (const Term *&Argument : Arguments)
      Argument = T.opaque(T.wholeBlock(), Imprecision::RunTimeValue,
                          T.define(Definition::Input, {}, Type));
  }

  Number number(unsigned Depth) {
    if (Depth == 0 || below(5) == 0)
      return leaf();
    Number A = number(Depth - 1);
    if (below(5) == 0) {
      Truth If = truth(Depth - 1);
      Number B = number(Depth - 1);
      return tabulate(
          T.choose(If.Symbolic, A.Symbolic, B.Symbolic),
          [&](unsigned Run, unsigned Thread) {
            return (If.Plain[Run].contains(Thread) ? A : B).Plain[Run][Thread];
          });
    }
    auto Op = Arith(below(unsigned(Arith::Max) + 1));
    Number B = is_contained({Arith::Div, Arith::Rem}, Op)
                   ? constant(pick({2, 3, 32, 48}))
               : is_contained({Arith::Shl, Arith::Shr}, Op)
                   ? constant(pick({0, 1, 5}))
                   : number(Depth - 1);
    return tabulate(T.apply(Op, A.Symbolic, B.Symbolic, Type),
                    [&](unsigned Run, unsigned Thread) {
                      return plainly(Op, A.Plain[Run][Thread],
                                     B.Plain[Run][Thread]);
                    });
  }

  Truth truth(unsigned Depth) {
    Truth Result;
    if (Depth > 0 && below(2) == 0) {
      Truth If = truth(Depth - 1), Then = truth(Depth - 1),
            Else = truth(Depth - 1);
      Result.Symbolic = Conds.select(If.Symbolic, Then.Symbolic, Else.Symbolic);
      for (unsigned Run : seq(Runs))
        Result.Plain[Run] = (If.Plain[Run] & Then.Plain[Run]) |
                            (Else.Plain[Run] - If.Plain[Run]);
      return Result;
    }
    Number A = number(Depth), B = number(Depth / 2);
    unsigned Which = below(unsigned(Relation::GE) + 1);
    Result.Symbolic = T.compare(Relation(Which), A.Symbolic, B.Symbolic, Type);
    for (unsigned Run : seq(Runs))
      for (unsigned Thread : seq(Threads)) {
        int64_t L = A.Plain[Run][Thread], R = B.Plain[Run][Thread];
        if (std::array{L == R, L != R, L<R, L <= R, L> R, L >= R}[Which])
          Result.Plain[Run].insert(Thread);
      }
    return Result;
  }

  Valuation valuation(unsigned Run) {
    return {T, [this, Run](const Slice &Part) {
              return Numbers{
                  Type.wrap(Inputs[Run][Part.Whole == Arguments[1]])};
            }};
  }

  Conditions Conds;
  Terms T;
  /// The domain may take a signed overflow not to happen.
  bool Overflows = false;

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  int64_t pick(ArrayRef<int64_t> Options) {
    return Options[below(Options.size())];
  }

  template <typename Fn> Number tabulate(const Term *Symbolic, Fn ValueOf) {
    Number Result{Symbolic};
    for (unsigned Run : seq(Runs))
      for (unsigned Thread : seq(Threads))
        Result.Plain[Run][Thread] = Type.wrap(ValueOf(Run, Thread));
    return Result;
  }

  Number constant(int64_t Value) {
    return tabulate(T.constant(Value),
                    [&](unsigned, unsigned) { return Value; });
  }

  Number leaf() {
    unsigned Form = below(6);
    if (Form < 2)
      return tabulate(Arguments[Form], [&](unsigned Run, unsigned) {
        return Inputs[Run][Form];
      });
    if (Form < 4)
      return constant(pick({0, 1, 2, 31, 32, 40, 64}));
    int64_t Divisor = pick({1, 1, 24, 32});
    return tabulate(
        T.perThread([&](unsigned Thread) { return Thread / Divisor; }),
        [&](unsigned, unsigned Thread) { return Thread / Divisor; });
  }

  int64_t plainly(Arith Op, int64_t A, int64_t B) {
    uint64_t L = A, R = B;
    const std::array<uint64_t, 12> Results{L + R,
                                           L - R,
                                           L * R,
                                           uint64_t(B ? A / B : 0),
                                           uint64_t(B ? A % B : 0),
                                           L << (B & 31),
                                           uint64_t(A >> (B & 31)),
                                           L & R,
                                           L | R,
                                           L ^ R,
                                           uint64_t(std::min(A, B)),
                                           uint64_t(std::max(A, B))};
    int64_t Result = Results[unsigned(Op)];
    Overflows |= Type.IsSigned && Type.wrap(Result) != Result;
    return Result;
  }

  std::mt19937 Random;
  IntType Type;
  const Term *Arguments[2];
};

/// Calls \p Check on ten conditions of each seed.
void forEachTruth(function_ref<void(RandomProgram &, const Truth &)> Check) {
  for (unsigned Seed : seq(Seeds)) {
    SCOPED_TRACE(Seed);
    RandomProgram Program(Seed);
    for (unsigned Count = 0; Count < 10; ++Count) {
      Program.Overflows = false;
      if (Truth Next = Program.truth(2); !Program.Overflows)
        Check(Program, Next);
    }
  }
}

} // namespace

TEST(Domain, TheThreadsOfARunLieBetweenTheCertainAndThePossible) {
  forEachTruth([](RandomProgram &Program, const Truth &Next) {
    for (const ThreadSet &Plain : Next.Plain) {
      EXPECT_TRUE(Program.Conds.certain(Next.Symbolic).isSubsetOf(Plain));
      EXPECT_TRUE(Plain.isSubsetOf(Program.Conds.possible(Next.Symbolic)));
    }
  });
}

TEST(Domain, EveryRunIsAmongTheOutcomes) {
  forEachTruth([](RandomProgram &Program, const Truth &Next) {
    Outcomes Ways(Program.T);
    for (const ThreadSet &Plain : Next.Plain)
      EXPECT_TRUE(Plain.empty() ||
                  any_of(Ways.of(Next.Symbolic),
                         [&](const Outcome &One) {
                           Arrivals Range = Ways.arrivalsOf(One.first);
                           ThreadSet Whole = Range.Must;
                           for (unsigned Thread : Plain - Range.Must)
                             Whole |= Range.classOf(Thread);
                           return Whole == Plain;
                         }))
          << Plain.str();
  });
}

TEST(Domain, AValuationGivesTheThreadsOfItsRun) {
  unsigned Exact = 0, All = 0;
  forEachTruth([&](RandomProgram &Program, const Truth &Next) {
    for (unsigned Run : seq(Runs)) {
      auto [Must, May] = Program.valuation(Run).of(Next.Symbolic);
      EXPECT_TRUE(Must.isSubsetOf(Next.Plain[Run]) &&
                  Next.Plain[Run].isSubsetOf(May));
      Exact += Must == May;
      ++All;
    }
  });
  EXPECT_GT(Exact, All * 0.95);
}

TEST(Domain, TheArmsOfABranchJoinToWhatEnteredIt) {
  forEachTruth([](RandomProgram &Program, const Truth &Next) {
    Conditions &Conds = Program.Conds;
    Cond Test = Program.truth(1).Symbolic;
    EXPECT_EQ(Conds.either(Conds.both(Next.Symbolic, Test),
                           Conds.without(Next.Symbolic, Test)),
              Next.Symbolic);
    EXPECT_EQ(Conds.both(Conds.simplify(Test, Next.Symbolic), Next.Symbolic),
              Conds.both(Test, Next.Symbolic));
  });
}

TEST(Domain, WhatIsClaimedOfATermHoldsInEveryRun) {
  for (unsigned Seed : seq(10 * Seeds)) {
    SCOPED_TRACE(Seed);
    RandomProgram Program(Seed);
    Number Next = Program.number(3);
    if (Program.Overflows)
      continue;
    const Known &Classes = *Program.T.classesOf(Next.Symbolic);
    const auto *Exact = dyn_cast<Known>(Next.Symbolic);
    int64_t Alignment = int64_t(1) << lowZeroBitsOf(Next.Symbolic);
    for (const auto &Plain : Next.Plain)
      for (unsigned Thread : seq(Threads)) {
        ASSERT_EQ(Plain[Thread], Plain[Classes[Thread]]);
        ASSERT_EQ(Plain[Thread] % Alignment, 0);
        ASSERT_TRUE(!Exact || (*Exact)[Thread] == Plain[Thread]);
      }
  }
}
