#include "analysis/witness/RoundWitness.h"
#include "analysis/domain/Dependencies.h"
#include "analysis/interp/Layout.h"
#include "analysis/witness/Conventions.h"
#include "analysis/witness/WitnessSearch.h"

using namespace clang;

namespace cuda_warp {

/// Each repair makes one more test of the host pass.
static constexpr unsigned MaxRepairs = 64;
static constexpr size_t MaxShown = 6;
/// A larger struct is no mere description of work.
static constexpr uint64_t MaxRangeBytes = 256;

static std::optional<ArgumentPart> partOf(const ParmVarDecl *Parameter,
                                          uint64_t Bit) {
  ASTContext &Context = Parameter->getASTContext();
  std::optional<Scalar> Found =
      scalarAt({Parameter->getNameAsString(),
                Parameter->getType().getNonReferenceType()},
               Bit, Context);
  if (!Found)
    return std::nullopt;
  return ArgumentPart{*Found, Parameter->getFunctionScopeIndex(), Bit,
                      Bit + Layout(Context).bitsOf(Found->Type)};
}

/// The part of a host function's parameter that \p Input is, if it is one.
static std::optional<ArgumentPart> parameterBehind(const Slice &Input) {
  const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(
      cast<Opaque>(Input.Whole)->Source.Origin.as<ValueDecl>());
  return Parameter ? partOf(Parameter, Input.First) : std::nullopt;
}

/// The pointers and flags in a struct of parameters mostly switch features on,
/// and the plain case has them off.
static int64_t usualNumberOf(const ArgumentPart &Part, RoundNumbers Round) {
  bool IsMember = StringRef(Part.Name).contains('.');
  if (Part.Type->isPointerType())
    return IsMember ? 0 : 1LL << PointerShift;
  if (Part.End - Part.Begin <= 8 || Part.Type->isEnumeralType())
    return !IsMember;
  return Round.HasFewBatches && namesMultiplier(Part.Name) ? FewBatches
                                                           : Round.Size;
}

static void noteTable(const Scalar &Pointer, int64_t Region,
                      ASTContext &Context, LaunchInput &Into) {
  QualType Element = Pointer.Type->getPointeeType();
  if (!Element->isRecordType()) {
    if (namesOffsets(Pointer.Name))
      Into.OffsetTables[Region] = Pointer.Name;
    return;
  }
  RangeTable Table{Layout(Context).bitsOf(Element) / 8};
  if (!Table.Stride || Table.Stride > MaxRangeBytes)
    return;
  forEachScalar(Element, Context, [&](QualType Type, uint64_t Bit) {
    if (std::optional<Scalar> Member =
            scalarAt({Pointer.Name + "[0]", Element}, Bit, Context);
        Member && Type->isIntegerType() && namesStart(Member->Name))
      for (uint64_t Byte : llvm::seq(Layout(Context).bitsOf(Type) / 8))
        Table.Starts[Bit / 8 + Byte] = Member->Name;
  });
  if (!Table.Starts.empty())
    Into.RangeTables[Region] = std::move(Table);
}

/// The round ones come first. Zero leaves nothing to do, and comes last.
static SmallVector<int64_t> alternativesTo(int64_t Old,
                                           ArrayRef<int64_t> Mentioned) {
  constexpr unsigned MaxDoublings = 6;
  SmallVector<int64_t> All(Mentioned);
  for (unsigned Shift = 1; Old > FewBatches && Shift <= MaxDoublings; ++Shift)
    All.push_back(uint64_t(Old) << Shift);
  for (int64_t Step : {1, -1})
    for (int64_t Near : Mentioned)
      All.push_back(uint64_t(Near) + Step);
  llvm::erase(All, 0);
  All.append({0, -1});
  return All;
}

namespace {

class RoundSearch {
public:
  RoundSearch(const LaunchPoint &Point, RoundNumbers Round)
      : Point(Point), T(Point.Host->T), Round(Round) {
    forget();
  }

  bool pin(const KnownArgument &Pinned) {
    Slice Input = sliceOf({argumentAt(Pinned)});
    const auto *Root = dyn_cast<Opaque>(Input.Whole);
    if (!Root || Root->Source.Kind != Definition::Input)
      return false;
    choiceFor(Input) = {Input, Pinned.Number, /*IsPinned=*/true};
    return true;
  }

  /// Changes the choices until the host's tests let the launch through. A test
  /// that they do not decide is taken to be passable.
  bool allow() {
    for (unsigned Repairs = 0; Repairs < MaxRepairs; ++Repairs) {
      if (!Numbered->of(Point.Allowed).May.empty())
        return true;
      Cond Left = Point.Allowed;
      unsigned Last = 0;
      while (!T.Conds.isKnown(Left)) {
        auto [Asked, IfNo, IfYes] = T.Conds.forkOf(Left);
        std::optional<ThreadSet> Yes = Numbered->answerTo(Last = Asked);
        Left = (Yes ? Yes->empty() : IfNo != Never) ? IfNo : IfYes;
      }
      if (!flip(Last))
        return false;
    }
    return false;
  }

  LaunchInput read(const FunctionDecl *Kernel) {
    LaunchInput Found;
    for (auto [Index, Parameter] : llvm::enumerate(Kernel->parameters()))
      readParameter(Parameter, Index, Found);
    auto Read = [&](Extents3 &Into, ArrayRef<const Term *> From) {
      for (auto [Extent, Given] : llvm::zip(Into, From))
        if (Given)
          Extent = uint32_t(numberOf(Given).value_or(0));
    };
    Read(Found.Grid, Point.Grid);
    Found.HasEmptyGrid = llvm::any_of(
        Point.Grid, [&](const Term *Extent) { return numberOf(Extent) == 0; });
    Read(Found.Cluster, Point.Cluster);
    Found.HasCluster = Point.Cluster[0];
    Found.Overlaps = Point.Overlaps && numberOf(Point.Overlaps).value_or(0);
    // A block size that was chosen would be blamed for its own faults.
    for (auto [Extent, Given] : llvm::zip(Found.Block, Point.Block))
      Extent = uint32_t(constantOf(T.within(Given, Point.Allowed)).value_or(0));
    Found.HasFreeInputs = ChoseNumber;
    return Found;
  }

  /// Numbers for all the arguments of the outermost caller. Those that bear on
  /// the launch go into \p Named.
  std::vector<KnownArgument> hostArguments(LaunchInput &Named) const {
    std::map<std::pair<unsigned, uint64_t>, KnownArgument> ByPlace;
    auto Add = [&](const ArgumentPart &Part, int64_t Number) {
      if (!Part.Type->isPointerType() || !Number)
        ByPlace[{Part.Parameter, Part.Begin}] = {Part.Parameter, Part.Begin,
                                                 Part.End, Number};
      else
        ByPlace.erase({Part.Parameter, Part.Begin});
    };
    // A tensor is no struct of parameters: its class has rules for its members.
    for (const ParmVarDecl *Parameter : Point.Callers.back()->parameters())
      if (!Parameter->getType().getNonReferenceType().isDestructedType())
        forEachScalar(Parameter->getType().getNonReferenceType(),
                      Parameter->getASTContext(), [&](QualType, uint64_t Bit) {
                        if (std::optional<ArgumentPart> Part =
                                partOf(Parameter, Bit)) {
                          Add(*Part, usualNumberOf(*Part, Round));
                          Named.HasMultipliers |= Part->Type->isIntegerType() &&
                                                  namesMultiplier(Part->Name);
                        }
                      });
    for (const Choice &One : llvm::make_second_range(Choices))
      if (std::optional<ArgumentPart> Part = parameterBehind(One.Input)) {
        Add(*Part, One.Number);
        if (!Part->Type->isPointerType() && One.Number &&
            Named.Shown.size() < MaxShown)
          Named.Shown.emplace_back(Part->Name, One.Number);
      }
    auto Arguments = llvm::make_second_range(ByPlace);
    return {Arguments.begin(), Arguments.end()};
  }

private:
  struct Choice {
    Slice Input;
    int64_t Number;
    bool IsPinned = false;
  };

  Choice &choiceFor(const Slice &Input) {
    auto [Entry, IsNew] = Choices.try_emplace(keyOf(Input), Choice{Input});
    if (IsNew) {
      std::optional<ArgumentPart> Part = parameterBehind(Input);
      ChoseNumber |= !Part || !Part->Type->isPointerType();
      Entry->second.Number = Part               ? usualNumberOf(*Part, Round)
                             : Input.Width <= 8 ? 1
                                                : Round.Size;
    }
    return Entry->second;
  }

  void forget() {
    Numbered.emplace(T, [this](const Slice &Input) {
      return keyOf(Input).first ? Numbers{choiceFor(Input).Number} : Numbers();
    });
  }

  /// Gets the other answer to a question, with a number that it mentions.
  bool flip(unsigned Asked) {
    std::optional<ThreadSet> Before = Numbered->answerTo(Asked);
    Dependencies Parts(T);
    Parts.addQuestion(Asked).Constants.insert(1);
    for (const Slice &Input : llvm::concat<Slice>(Parts.Inputs, Parts.Loads)) {
      if (!keyOf(Input).first || choiceFor(Input).IsPinned)
        continue;
      int64_t Old = choiceFor(Input).Number;
      for (int64_t Number :
           alternativesTo(Old, Parts.Constants.getArrayRef())) {
        choiceFor(Input).Number = Number;
        forget();
        if (Numbered->answerTo(Asked) != Before)
          return true;
      }
      choiceFor(Input).Number = Old;
    }
    return false;
  }

  std::optional<int64_t> numberOf(const Term *Given) {
    Numbers Own = Numbered->of(T.within(Given, Point.Allowed));
    return Own.empty() ? std::nullopt : std::optional(Own[0]);
  }

  const Term *argumentAt(const KnownArgument &Bits) {
    return T.within(
        Point.Host->Mem
            .read(Point.Arguments[Bits.Parameter], Bits.Begin, Bits.End)
            .T,
        Point.Allowed);
  }

  void readParameter(const ParmVarDecl *Parameter, unsigned Index,
                     LaunchInput &Into) {
    // This takes in what is no integer, such as a float or a tensor map.
    for (const Cell &Part : Point.Arguments[Index])
      if (auto Number = constantOf(T.within(Part.Content.T, Point.Allowed)))
        Into.Arguments.push_back({Index, Part.Begin, Part.End, *Number});

    ASTContext &Context = Parameter->getASTContext();
    forEachScalar(
        Parameter->getType(), Context, [&](QualType Type, uint64_t Bit) {
          KnownArgument Bits{Index, Bit, Bit + Layout(Context).bitsOf(Type), 0};
          const Term *Given = argumentAt(Bits);
          std::optional<int64_t> Number = numberOf(Given);
          if (Type->isPointerType() && Number != 0) {
            Number = int64_t(++Pointers) << PointerShift;
            if (std::optional<ArgumentPart> Part = partOf(Parameter, Bit))
              noteTable(*Part, Pointers, Context, Into);
          }
          if (!Number &&
              rankOf(T.whyUnknown(Given)) > rankOf(Imprecision::Memory) &&
              T.whyUnknown(Given) != Imprecision::OpaqueCode)
            Into.Lost.push_back(Bits);
          if (!Number)
            return;
          Bits.Number = Layout(Context).integerType(Type)->wrap(
              Type->isBooleanType() ? *Number != 0 : *Number);
          Into.Arguments.push_back(Bits);
          if (Parameter->getType()->isIntegerType() &&
              Parameter->getIdentifier() && Into.Shown.size() < MaxShown)
            Into.Shown.emplace_back(Parameter->getName(), Bits.Number);
        });
  }

  const LaunchPoint &Point;
  Terms &T;
  RoundNumbers Round;
  llvm::MapVector<InputKey, Choice> Choices;
  std::optional<Valuation> Numbered;
  unsigned Pointers = 0;
  bool ChoseNumber = false;
};

} // namespace

std::optional<LaunchInput> roundInputOf(const LaunchPoint &Point,
                                        const FunctionInfo &Kernel,
                                        LaunchPoints &Points,
                                        RoundNumbers Round,
                                        std::optional<KnownArgument> Pinned) {
  RoundSearch Search(Point, Round);
  if ((Pinned && !Search.pin(*Pinned)) || !Search.allow())
    return std::nullopt;
  LaunchInput Found = Search.read(Kernel.Decl);
  if (Point.Callers.empty() || Point.Callers.back()->isMain())
    return Found;

  // A term cannot say what a loop makes of a size, but a run on numbers can.
  LaunchInput Named;
  const LaunchPoint *Same =
      Points.again(Point, Kernel, Search.hostArguments(Named));
  if (!Same)
    return std::nullopt;
  RoundSearch Rest(*Same, Round);
  if (!Rest.allow())
    return std::nullopt;
  bool HasFreeInputs = Found.HasFreeInputs;
  Found = Rest.read(Kernel.Decl);
  for (auto [Extent, Given] : llvm::zip(Found.Block, Point.Block))
    if (Dependencies Parts(Point.Host->T);
        !Parts.add(Point.Host->T.within(Given, Point.Allowed)).Inputs.empty())
      Extent = 0;
  Found.HasFreeInputs |= HasFreeInputs;
  Found.HasMultipliers = Named.HasMultipliers;
  Found.HasFewBatches = Round.HasFewBatches;
  if (Found.Shown.empty())
    Found.Shown = Named.Shown;
  return Found;
}

} // namespace cuda_warp
