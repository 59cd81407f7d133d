#include "analysis/witness/WitnessSearch.h"

using namespace llvm;

namespace cuda_warp {

/// Sizes that leave a warp, a warpgroup or a block partly filled.
static constexpr int64_t RaggedSizes[] = {100, 33, 1000, 1, 5, 97, 3};
static constexpr unsigned MaxGuesses = 1'500;
static constexpr uint64_t MaxWork = 400'000;
static constexpr int64_t MaxGrid[] = {INT32_MAX, 65'535, 65'535};
/// A larger constant is a limit or a bit mask, and makes a poor size.
static constexpr int64_t MaxHint = 1 << 24;

InputKey keyOf(const Slice &Input) {
  const Definition &Source = cast<Opaque>(Input.Whole)->Source;
  // Two calls of one function may give equal results, and so are taken to.
  if (Source.Kind == Definition::Input)
    return {Source.Origin ? Source.Origin.as<void>() : Input.Whole,
            Input.First};
  // A member behind a parameter that points to const.
  const auto *Address = dyn_cast<Sum>(Source.Operands[0]);
  const Term *Pointer = Address ? Address->Symbol : Source.Operands[0];
  const auto *Root = dyn_cast<Opaque>(sliceOf({Pointer}).Whole);
  if (!Root || Root->Source.Kind != Definition::Input)
    return {};
  // The complement keeps it apart from the pointer's own key.
  return {Pointer, ~((Address ? Address->Offset->Min * 8 : 0) + Input.First)};
}

SmallVector<InputKey> WitnessSearch::keysOf(const Dependencies &Found) const {
  SmallVector<InputKey> Keys;
  for (const Slice &Input : concat<const Slice>(Found.Inputs, Found.Loads))
    if (InputKey Key = keyOf(Input); Key.first)
      Keys.push_back(Key);
  return Keys;
}

bool WitnessSearch::isTiedToInputs(const Dependencies &Found) const {
  return Found.IsCutShort || any_of(keysOf(Found), [&](InputKey Key) {
           return Inputs.contains(Key);
         });
}

/// A test of one input and another brings that one in too.
void WitnessSearch::connectTests() {
  std::vector<std::pair<unsigned, Dependencies>> Questions;
  for (unsigned Asked : T.Conds.partsOf(Point.Allowed).Questions)
    Questions.emplace_back(Asked, T).second.addQuestion(Asked);
  for (size_t Before = SIZE_MAX;
       std::exchange(Before, Tests.size()) != Tests.size();)
    for (const auto &[Asked, Found] : Questions)
      if (isTiedToInputs(Found) && Tests.insert(Asked).second) {
        Inputs.insert_range(keysOf(Found));
        Tested.insert_range(Found.Constants);
      }
}

WitnessSearch::WitnessSearch(const LaunchPoint &Point,
                             ArrayRef<ArgumentPart> Parts, BlockShape Shape,
                             ArrayRef<int64_t> Hints)
    : Point(Point), Parts(Parts), Shape(Shape), T(Point.Host->T),
      Random(Shape.threads()) {
  Dependencies Sizes(T);
  for (const ArgumentPart &Part : Parts) {
    Passed.push_back(
        {Point.Host->Mem
             .read(Point.Arguments[Part.Parameter], Part.Begin, Part.End)
             .T,
         false});
    if (!Part.PointsToCounts)
      Sizes.add(Passed.back().first);
  }
  for (const Term *Extent : concat<const Term *const>(Point.Grid, Point.Block))
    Sizes.add(Extent);
  Inputs.insert_range(keysOf(Sizes));
  connectTests();
  for (auto &[Number, IsTied] : Passed)
    IsTied = isTiedToInputs(Dependencies(T).add(Number));

  Tested.insert_range(Hints);
  Tested.insert_range(Sizes.Constants);
  Tested.insert_range(std::array<int64_t, 4>{1, Shape.X, Shape.Y, Shape.Z});
  Tested.remove_if(
      [](int64_t Number) { return Number < 0 || Number > MaxHint; });
}

int64_t WitnessSearch::guess() {
  if (Guesses < std::size(RaggedSizes))
    return RaggedSizes[Guesses];
  int64_t Ragged = RaggedSizes[Random() % std::size(RaggedSizes)],
          Near = Tested[Random() % Tested.size()];
  const int64_t Options[] = {
      Ragged,   Ragged,        Near,          Near,
      Near + 1, Near + Ragged, Near * Ragged, (Near + 1) * Ragged};
  return std::min(Options[Random() % std::size(Options)], 2 * MaxHint);
}

/// A test of something else is taken to be passable. One of the inputs whose
/// answer cannot be worked out has to pass either way.
bool WitnessSearch::isAllowed(Cond C, Valuation &Numbered,
                              DenseMap<Cond, bool> &Seen) {
  if (T.Conds.isKnown(C))
    return C != Never;
  if (auto Found = Seen.find(C); Found != Seen.end())
    return Found->second;
  ++Work;
  auto [Asked, IfNo, IfYes] = T.Conds.forkOf(C);
  auto Passes = [&](Cond Rest) { return isAllowed(Rest, Numbered, Seen); };
  bool Result;
  if (!Tests.contains(Asked))
    Result = Passes(IfNo) || Passes(IfYes);
  else if (std::optional<ThreadSet> Yes = Numbered.answerTo(Asked))
    Result = Passes(Yes->empty() ? IfNo : IfYes);
  else
    Result = Passes(IfNo) && Passes(IfYes);
  return Seen[C] = Result;
}

std::optional<Witness> WitnessSearch::complete(Valuation &Numbered) {
  Witness Found;
  for (auto [Axis, Extent] : enumerate(std::array{Shape.X, Shape.Y, Shape.Z})) {
    Numbers Threads = Numbered.of(Point.Block[Axis]),
            Blocks = Numbered.of(Point.Grid[Axis]);
    if (Threads.empty() || uint32_t(Threads[0]) != Extent)
      return std::nullopt;
    if (Blocks.empty())
      continue;
    Found.Grid[Axis] = uint32_t(Blocks[0]);
    if (!Found.Grid[Axis] || Found.Grid[Axis] > MaxGrid[Axis])
      return std::nullopt;
  }
  for (auto [Part, Source] : zip(Parts, Passed)) {
    auto [Number, IsTied] = Source;
    std::optional<int64_t> &Argument = Found.Arguments.emplace_back();
    if (Part.PointsToCounts) {
      // Memory that the program fills itself holds what it was given.
      const auto *Root = dyn_cast<Opaque>(
          sliceOf({T.split(Number).Symbol ? T.split(Number).Symbol : Number})
              .Whole);
      if (Root && Root->Source.Kind == Definition::Input)
        Argument = Found.Count =
            Found.Count ? Found.Count : std::max<int64_t>(guess(), 1);
    } else if (Numbers Own = Numbered.of(Number); !Own.empty()) {
      IntType Type{uint8_t(Part.End - Part.Begin),
                   Part.Type->isSignedIntegerOrEnumerationType()};
      Argument = Part.Type->isBooleanType() ? Type.wrap(Own[0]) != 0
                                            : Type.wrap(Own[0]);
    } else if (IsTied) {
      return std::nullopt;
    }
  }
  return Found;
}

std::optional<Witness> WitnessSearch::next() {
  bool HasChoice = !Inputs.empty() ||
                   any_of(Parts, std::mem_fn(&ArgumentPart::PointsToCounts));
  while (Guesses < (HasChoice ? MaxGuesses : 1) && Work < MaxWork) {
    DenseMap<InputKey, int64_t> Guessed;
    for (InputKey Key : Inputs)
      Guessed[Key] = guess();
    Valuation Numbered(T, [&](const Slice &Input) {
      auto Found = Guessed.find(keyOf(Input));
      return Found == Guessed.end()
                 ? Numbers()
                 : Numbers{IntType{uint8_t(Input.Width), false}.wrap(
                       Found->second)};
    });
    DenseMap<Cond, bool> Seen;
    std::optional<Witness> Found;
    if (isAllowed(Point.Allowed, Numbered, Seen))
      Found = complete(Numbered);
    ++Guesses;
    Work += Inputs.size() + Numbered.Work;
    if (Found && Given.insert(*Found).second)
      return Found;
  }
  return std::nullopt;
}

} // namespace cuda_warp
