#include "analysis/launch/LaunchReader.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/PinnedValues.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Further known parts of a kernel's arguments are left unknown.
static constexpr size_t MaxKnownArguments = 256;

SourceLocation placeOfLaunch(const Machine &M, const LaunchCall &Call) {
  const Stmt *Shown = Call.At;
  for (const Frame *In = M.Top; In->Caller && !isUserCode(In->Function);
       In = In->Caller)
    Shown = In->At;
  return Shown->getBeginLoc();
}

bool LaunchReader::follows(const FunctionInfo &Callee) {
  if (!Open.contains(&Callee))
    return false;
  Entered.insert(&Callee);
  return true;
}

unsigned LaunchReader::readExtent(const Term *Extent, unsigned &Excluded) {
  if (std::optional<int64_t> Number = pinnedNumberOf(M, Extent))
    return uint32_t(*Number);
  if (M.T.constantsTestedOn(Extent).empty())
    return 0;
  for (unsigned Candidate = 1; Candidate <= MaxThreads; Candidate *= 2)
    if (!isPossible(M, Relation::EQ, Extent, Candidate))
      Excluded |= Candidate;
  return 0;
}

static unsigned
lowZeroBitsGiven(ArrayRef<std::pair<const Opaque *, unsigned>> Tested,
                 const Term *Argument) {
  unsigned Zeros = lowZeroBitsOf(Argument);
  for (auto [Multiple, Shown] : Tested)
    if (Multiple == Argument)
      Zeros = std::max(Zeros, Shown);
  const auto *Converted = dyn_cast<Opaque>(Argument);
  if (Converted && Converted->Source.Kind == Definition::Computed &&
      Converted->Source.Op == Arith::Convert)
    return std::max(Zeros,
                    lowZeroBitsGiven(Tested, Converted->Source.Operands[0]));
  return Zeros;
}

void LaunchReader::readArguments(Launch &L, ArrayRef<const Term *> Extents,
                                 const LaunchCall &Call) {
  Layout Types(M.U.Context);
  auto Tested = M.T.alignmentsWithout(M.Conds.negate(M.Active));
  for (auto [Zeros, Extent] : llvm::zip(L.LowZeroBits, Extents))
    Zeros = lowZeroBitsGiven(Tested, Extent);
  for (auto [Index, Parameter] :
       llvm::enumerate(L.Kernel->Decl->parameters())) {
    Value Address = Call.ArgumentAt(Index);
    if (!Address.T || Parameter->getType()->isReferenceType())
      continue;
    for (const Cell &Part :
         M.Mem.contentsOf({Address, Types.bitsOf(Parameter->getType())})) {
      const auto *Extent = llvm::find(Extents, Part.Content.T);
      if (std::optional<int64_t> Number =
              Part.End - Part.Begin <= 64 ? pinnedNumberOf(M, Part.Content.T)
                                          : constantOf(Part.Content.T)) {
        if (L.Known.size() < MaxKnownArguments)
          L.Known.push_back({unsigned(Index), Part.Begin, Part.End, *Number});
      } else if (Extent != Extents.end()) {
        L.Extents.push_back({unsigned(Index), Part.Begin, Part.End,
                             unsigned(Extent - Extents.begin())});
      } else if (unsigned Zeros = lowZeroBitsGiven(Tested, Part.Content.T);
                 Zeros && Part.End - Part.Begin <= 64) {
        L.Aligned.push_back({unsigned(Index), Part.Begin, Part.End, Zeros});
      }
    }
  }
}

/// To a host compiler, a kernel is a function that is defined elsewhere.
static const FunctionDecl *kernelAt(const Term *Address) {
  const Object *Base = baseOf(Address);
  if (!Base || Base->Kind != Object::Function)
    return nullptr;
  const auto *Function = cast<FunctionDecl>(Base->Declaration.as<ValueDecl>());
  return Function->hasAttr<CUDAGlobalAttr>() || !Function->hasBody() ? Function
                                                                     : nullptr;
}

/// \p Parts holds the kernel, then the extents. None of them is a Choice.
void LaunchReader::readOne(const LaunchCall &Call,
                           ArrayRef<const Term *> Parts) {
  const FunctionDecl *Kernel = kernelAt(Parts[0]);
  SmallVector<const Term *, 3> Extents(Parts.drop_front());
  if (std::optional<FixedBlock> Fixed =
          Kernel ? fixedBlockOf(Kernel) : std::nullopt)
    Extents = {M.T.constant(Fixed->Block.X), M.T.constant(Fixed->Block.Y),
               M.T.constant(Fixed->Block.Z)};
  for (const Term *Extent : Extents)
    if (SmallVector<Cond> Cases = casesOf(M, Extent); Cases.size() > 1) {
      for (Cond When : Cases) {
        llvm::SaveAndRestore Narrowed(M.Active, When);
        readOne(Call, Parts);
      }
      return;
    }

  Launch L{nullptr};
  L.Source.Loc = placeOfLaunch(M, Call);
  LaunchShape &Given = L.Source.Given;
  Given = {readExtent(Extents[0], L.Excluded[0]),
           readExtent(Extents[1], L.Excluded[1]),
           readExtent(Extents[2], L.Excluded[2])};
  L.MayOverlap = Call.Overlaps && constantOf(Call.Overlaps) != 0;
  L.IsOneOfMany =
      IsInRunTimeChoice || !llvm::all_of(Extents, llvm::IsaPred<Known>);
  // No thread runs in a launch that the runtime refuses.
  if (llvm::is_contained(Extents, M.T.constant(0)) ||
      !BlockShape{std::max(Given.X, 1u), std::max(Given.Y, 1u),
                  std::max(Given.Z, 1u)}
           .isLaunchable())
    Given = {};

  if (Kernel) {
    L.Kernel = &M.U.Graph.infoOf(Kernel);
    Kernels.insert(L.Kernel);
    readArguments(L, Extents, Call);
  } else if (constantOf(Parts[0])) {
    return;
  }
  Launches.push_back(std::move(L));
}

void LaunchReader::launch(const LaunchCall &Call) {
  // A closed callee's launches are known already; it ran for its result.
  for (const Frame *In = M.Top; In->Caller; In = In->Caller)
    if (!Open.contains(&M.U.Graph.infoOf(In->Function)))
      return;
  if (!M.Top->Caller)
    OwnSites.insert(Call.At);

  std::array<const Term *, 4> Parts{Call.Kernel.T};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Parts[Axis + 1] = M.Mem.load({Call.Block, 32, Axis * 32ULL}).T;
  // Each kernel goes with the shape that is chosen under the same conditions.
  auto Split = [&](auto &Self, size_t Next) -> void {
    if (Next == Parts.size())
      return readOne(Call, Parts);
    const auto *Options = dyn_cast<Choice>(Parts[Next]);
    if (!Options)
      return Self(Self, Next + 1);
    llvm::SaveAndRestore Marked(
        IsInRunTimeChoice,
        IsInRunTimeChoice ||
            (Next && llvm::any_of(Options->Arms, [](Choice::Arm Arm) {
               return !isa<Known>(Arm.Value);
             })));
    for (auto [When, Value] : Options->Arms) {
      if (isRuledOut(M, When))
        continue;
      llvm::SaveAndRestore Narrowed(M.Active, M.Conds.both(M.Active, When));
      llvm::SaveAndRestore Picked(Parts[Next], Value);
      // A zero is left over from a failed query, and launches nothing.
      if (M.Active != Never && constantOf(Value) != 0)
        Self(Self, Next + 1);
    }
  };
  Split(Split, 0);
}

} // namespace cuda_warp
