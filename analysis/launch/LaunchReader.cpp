#include "analysis/launch/LaunchReader.h"
#include "analysis/models/Libraries.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Further known parts of a kernel's arguments are left unknown.
static constexpr size_t MaxKnownArguments = 256;

bool LaunchReader::follows(const FunctionInfo &Callee) {
  if (!Open.contains(&Callee))
    return false;
  Entered.insert(&Callee);
  return true;
}

bool LaunchReader::isPossible(Relation Rel, const Term *Extent,
                              int64_t Number) {
  return M.Conds.both(M.Active, M.T.compare(Rel, Extent, M.T.constant(Number),
                                            Word)) != Never;
}

/// The tests on the way to a launch may fix an extent, as a `switch` on it
/// does.
unsigned LaunchReader::readExtent(const Term *Extent, unsigned &Excluded) {
  if (std::optional<int64_t> Number = constantOf(Extent))
    return uint32_t(*Number);
  SmallVector<int64_t> Tested = M.T.constantsTestedOn(Extent);
  if (Tested.empty())
    return 0;
  for (int64_t Number : Tested)
    if (!isPossible(Relation::NE, Extent, Number))
      return uint32_t(Number);
  for (unsigned Candidate = 1; Candidate <= MaxThreads; Candidate *= 2)
    if (!isPossible(Relation::EQ, Extent, Candidate))
      Excluded |= Candidate;
  return 0;
}

void LaunchReader::readArguments(Launch &L, ArrayRef<const Term *> Extents,
                                 ArgumentFinder AddressOf) {
  Layout Types(M.U.Context);
  for (auto [Index, Parameter] :
       llvm::enumerate(L.Kernel->Decl->parameters())) {
    Value Address = AddressOf(Index);
    if (!Address.T || Parameter->getType()->isReferenceType())
      continue;
    for (const Cell &Part :
         M.Mem.contentsOf({Address, Types.bitsOf(Parameter->getType())})) {
      const auto *Extent = llvm::find(Extents, Part.Content.T);
      if (std::optional<int64_t> Number = constantOf(Part.Content.T)) {
        if (L.Known.size() < MaxKnownArguments)
          L.Known.push_back({unsigned(Index), Part.Begin, Part.End, *Number});
      } else if (Extent != Extents.end()) {
        L.Extents.push_back({unsigned(Index), Part.Begin, Part.End,
                             unsigned(Extent - Extents.begin())});
      }
    }
  }
}

/// \p Parts holds the kernel, then the extents. None of them is a Choice.
void LaunchReader::readOne(const CallExpr *At, ArrayRef<const Term *> Parts,
                           ArgumentFinder AddressOf) {
  Launch L{nullptr};
  // The user's own call stands for a launch that a library makes for it.
  const Stmt *Shown = At;
  const Frame *Call = M.Top;
  for (; Call->Caller && !isUserCode(Call->Function); Call = Call->Caller)
    Shown = Call->At;
  L.Source.Loc = Shown->getBeginLoc();

  ArrayRef<const Term *> Extents = Parts.drop_front();
  LaunchShape &Given = L.Source.Given;
  Given = {readExtent(Extents[0], L.Excluded[0]),
           readExtent(Extents[1], L.Excluded[1]),
           readExtent(Extents[2], L.Excluded[2])};
  L.IsOneOfMany =
      IsInRunTimeChoice || !llvm::all_of(Extents, llvm::IsaPred<Known>);
  // No thread runs in a launch that the runtime refuses.
  if (llvm::is_contained(Extents, M.T.constant(0)) ||
      !BlockShape{std::max(Given.X, 1u), std::max(Given.Y, 1u),
                  std::max(Given.Z, 1u)}
           .isLaunchable())
    Given = {};

  if (const Object *Base = baseOf(Parts[0]);
      Base && Base->Kind == Object::Function &&
      Base->Decl->hasAttr<CUDAGlobalAttr>()) {
    L.Kernel = &M.U.Graph.infoOf(cast<FunctionDecl>(Base->Decl));
    Kernels.insert(L.Kernel);
    readArguments(L, Extents, AddressOf);
  } else if (constantOf(Parts[0])) {
    return;
  }
  Launches.push_back(std::move(L));
}

void LaunchReader::read(const CallExpr *At, const Value &Kernel,
                        const Value &Block, ArgumentFinder AddressOf) {
  // A closed callee's launches are known already; it ran for its result.
  for (const Frame *Call = M.Top; Call->Caller; Call = Call->Caller)
    if (!Open.contains(&M.U.Graph.infoOf(Call->Function)))
      return;
  if (!M.Top->Caller)
    OwnSites.insert(At);

  std::array<const Term *, 4> Parts{Kernel.T};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Parts[Axis + 1] = M.Mem.load({Block, 32, Axis * 32ULL}).T;
  // Each kernel goes with the shape that is chosen under the same conditions.
  auto Split = [&](auto &Self, size_t Next) -> void {
    if (Next == Parts.size())
      return readOne(At, Parts, AddressOf);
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
      llvm::SaveAndRestore Narrowed(M.Active, M.Conds.both(M.Active, When));
      llvm::SaveAndRestore Picked(Parts[Next], Value);
      // A zero is left over from a failed query, and launches nothing.
      if (M.Active != Never && constantOf(Value) != 0)
        Self(Self, Next + 1);
    }
  };
  Split(Split, 0);
}

void LaunchReader::launch(const CallExpr *At, const Value &Kernel,
                          const Value &Block, ArrayRef<Value> Arguments) {
  read(At, Kernel, Block, [&](unsigned Index) {
    return Index < Arguments.size() ? Arguments[Index] : Value();
  });
}

void LaunchReader::launch(const CallExpr *At, const Intrinsic &Function,
                          ArrayRef<Value> Arguments) {
  Layout Types(M.U.Context);
  auto MemberOf = [&](unsigned Argument, StringRef Name) {
    if (const CXXRecordDecl *Record =
            At->getArg(Argument)->getType()->getPointeeCXXRecordDecl())
      for (const FieldDecl *Field : Record->fields())
        if (Field->getName() == Name)
          return M.V.offset(Arguments[Argument], Types.bitOffsetOf(Field) / 8);
    return Value(M.T.opaque(M.T.wholeBlock(), Ignorance::RunTimeValue));
  };
  auto Read = [&](const Value &Kernel, const Value &Block, const Value &List) {
    read(At, Kernel, Block,
         [&](unsigned Index) { return M.Mem.load({List, 64, Index * 64ULL}); });
  };
  if (Function.Kind == Intrinsic::Launch && Arguments.size() >= 4)
    Read(Arguments[0], Arguments[2], Arguments[3]);
  else if (Function.Kind == Intrinsic::LaunchWithConfig &&
           Arguments.size() == 3)
    Read(Arguments[1], MemberOf(0, "blockDim"), Arguments[2]);
  else if (Function.Kind == Intrinsic::LaunchAsNode && Arguments.size() == 5)
    Read(M.Mem.load({MemberOf(4, "func"), 64}), MemberOf(4, "blockDim"),
         M.Mem.load({MemberOf(4, "kernelParams"), 64}));
}

} // namespace cuda_warp
