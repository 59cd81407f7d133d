#include "analysis/witness/LaunchPoints.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/LaunchReader.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_warp {

/// For each outermost caller, and for each call of its that launches nothing.
static constexpr uint64_t HostSteps = 4'000'000, HostCallAllowance = 2'000;
/// Further launches of one kernel are not tried.
static constexpr size_t MaxPoints = 64;
/// CUTLASS works out its parameters in calls this many times as long.
static constexpr uint64_t NumberedCallFactor = 200;
static constexpr unsigned NumberedUnrollFactor = 50;

static std::array<const Term *, 3> termsOf(LaunchShape Shape, Terms &T) {
  return {T.constant(Shape.X), T.constant(Shape.Y), T.constant(Shape.Z)};
}

namespace {

class PointReader : public HostObserver {
public:
  PointReader(Machine &M,
              std::map<const Decl *, std::vector<LaunchPoint>> &Found)
      : M(M), Found(Found) {}

  /// A helper that checks its arguments is a test like any other.
  bool follows(const FunctionInfo &Callee) override {
    return Callee.Effects & Launches ||
           (Callee.Effects & Asserts && isUserCode(Callee.Decl) &&
            !Callee.Decl->param_empty());
  }
  size_t kernelsSeen() const override { return Found.size(); }

  void launch(const LaunchCall &Call) override {
    Choice::Arm Only{Always, Call.Kernel.T};
    const auto *Options = dyn_cast<Choice>(Call.Kernel.T);
    for (auto [When, Address] : Options ? Options->Arms : ArrayRef(Only))
      if (const Object *Base = baseOf(Address);
          Base && Base->Kind == Object::Function)
        read(Call, cast<FunctionDecl>(Base->Declaration.as<ValueDecl>()), When);
  }

private:
  void read(const LaunchCall &Call, const FunctionDecl *Kernel, Cond When) {
    LaunchPoint Point{&M, M.Conds.both(M.Active, When), placeOfLaunch(M, Call)};
    for (Cond Failing : M.Traps)
      Point.Allowed = M.Conds.without(Point.Allowed, Failing);
    std::vector<LaunchPoint> &Points = Found[Kernel->getCanonicalDecl()];
    if (Point.Allowed == Never || Points.size() == MaxPoints)
      return;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Point.Grid[Axis] = M.Mem.load({Call.Grid, 32, Axis * 32ULL}).T;
      Point.Block[Axis] = M.Mem.load({Call.Block, 32, Axis * 32ULL}).T;
    }
    Point.Cluster = Call.Cluster;
    Point.Overlaps = Call.Overlaps;
    if (std::optional<FixedBlock> Fixed = fixedBlockOf(Kernel)) {
      Point.Block = termsOf(Fixed->Block, M.T);
      for (auto [Extent, Blocks] :
           llvm::zip(Point.Grid, termsOf(Fixed->Cluster, M.T)))
        Extent = M.T.apply(Arith::Mul, Extent, Blocks, Word);
    }
    for (auto [Index, Parameter] : llvm::enumerate(Kernel->parameters())) {
      Value Address = Call.ArgumentAt(Index);
      Point.Arguments.push_back(
          Address.T && !Parameter->getType()->isReferenceType()
              ? M.Mem.contentsOf(
                    {Address, Layout(M.U.Context).bitsOf(Parameter->getType())})
              : Cells());
    }
    for (const Frame *In = M.Top; In; In = In->Caller)
      Point.Callers.push_back(In->Function);
    Point.Repeat = llvm::count_if(Points, [&](const LaunchPoint &Earlier) {
      return Earlier.Loc == Point.Loc && Earlier.Callers == Point.Callers;
    });
    Points.push_back(std::move(Point));
  }

  Machine &M;
  std::map<const Decl *, std::vector<LaunchPoint>> &Found;
};

} // namespace

void LaunchPoints::evaluate(const FunctionDecl *Root,
                            std::vector<KnownArgument> Arguments,
                            ByKernel &Into) {
  if (WantsNumbers && Root->isMain() && !Root->param_empty())
    Arguments.push_back({.Parameter = 0, .Begin = 0, .End = 32, .Number = 1});
  uint64_t Factor = WantsNumbers ? NumberedCallFactor : 1;
  Machine &M = Hosts.emplace_back(
      U, Scenario{.CallAllowance = HostCallAllowance * Factor,
                  .StepLimit = HostSteps * (WantsNumbers ? 2 : 1),
                  .UnrollFactor = WantsNumbers ? NumberedUnrollFactor : 1,
                  .WantsNumbers = WantsNumbers});
  PointReader Reader(M, Into);
  llvm::SaveAndRestore<HostObserver *> Observed(M.Host, &Reader);
  Evaluator(M).run(Root, Arguments);
}

const LaunchPoint *
LaunchPoints::again(const LaunchPoint &Point, const FunctionInfo &Kernel,
                    const std::vector<KnownArgument> &Arguments) {
  auto [Entry, IsNew] =
      FoundAgain.try_emplace({Point.Callers.back(), Arguments});
  if (IsNew)
    evaluate(Point.Callers.back(), Arguments, Entry->second);
  const LaunchPoint *Nearest = nullptr;
  for (const LaunchPoint &Same : Entry->second[Kernel.Decl->getCanonicalDecl()])
    if (Same.Loc == Point.Loc && Same.Callers == Point.Callers &&
        Same.Repeat <= Point.Repeat)
      Nearest = &Same;
  return Nearest;
}

ArrayRef<LaunchPoint> LaunchPoints::of(const FunctionInfo &Kernel) {
  // The evaluation may add to the functions.
  for (size_t Next = 0; Next < U.Graph.functions().size(); ++Next) {
    const FunctionInfo &Entry = U.Graph.functions()[Next];
    // A lambda's captures are whatever its maker gave it.
    if (!(Entry.Effects & Launches) || !Entry.Body || !Entry.Callers.empty() ||
        isLambdaCallOperator(Entry.Decl) ||
        (WantsNumbers && !Entry.Decl->isMain()) ||
        !Evaluated.insert(&Entry).second)
      continue;
    evaluate(Entry.Decl, {}, Found);
  }
  return Found[Kernel.Decl->getCanonicalDecl()];
}

LaunchPoint LaunchPoints::anywhere(const Launch &L, BlockShape Shape,
                                   bool AreFree) {
  Machine &M = Hosts.emplace_back(U, Scenario());
  auto Unknown = [&](Definition::Form Kind) {
    return M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue, {Kind});
  };
  LaunchPoint Point{.Host = &M,
                    .Block = termsOf({Shape.X, Shape.Y, Shape.Z}, M.T)};
  Point.Grid.fill(Unknown(Definition::Unresolved));
  if (L.Grid.isExact())
    Point.Grid = termsOf(L.Grid, M.T);
  if (L.Cluster.isExact())
    Point.Cluster = termsOf(L.Cluster, M.T);
  for (auto [Index, Parameter] :
       llvm::enumerate(L.Kernel->Decl->parameters())) {
    uint64_t Bits = Layout(U.Context).bitsOf(Parameter->getType());
    Object &Argument = M.Mem.create(Object::Local, Bits);
    Argument.Contents = {
        {0, Bits,
         Unknown(AreFree ? Definition::Input : Definition::Unresolved)}};
    for (const KnownArgument &Given : L.Known)
      if (Given.Parameter == Index)
        M.Mem.overwrite(Argument,
                        {Given.Begin, Given.End, M.V.constant(Given.Number)});
    Point.Arguments.push_back(Argument.Contents);
  }
  return Point;
}

} // namespace cuda_warp
