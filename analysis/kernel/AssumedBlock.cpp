#include "analysis/kernel/AssumedBlock.h"
#include "analysis/launch/CandidateShapes.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// A kernel asserts its shape as it starts.
static constexpr uint64_t AssertionSteps = 5'000;

bool reachesAllOf(const Run &Other, const Run &Reference) {
  return llvm::all_of(Reference.Sites, [&](const auto &Site) {
    return Site.second.Worst->Op->Rule == Contract::OneValuePerSlot ||
           Other.Sites.contains(Site.first);
  });
}

namespace {

class BlockFinder {
public:
  BlockFinder(ParsedUnit &U, const Launch &Shapeless)
      : U(U), Shapeless(Shapeless), Kernel(*Shapeless.Kernel),
        Candidates(candidateShapesOf(Kernel)), Shapes(Candidates.Shapes),
        Bounds(Kernel.Decl->getAttr<CUDALaunchBoundsAttr>()) {}

  AssumedBlock find() {
    if (Candidates.Comparison.isValid())
      llvm::erase_if(Shapes, std::bind_front(&BlockFinder::traps, this));
    if (Shapes.empty())
      return {Shapeless};
    if (Shapes.size() == 1 && Candidates.Comparison.isValid())
      return {
          launchWith(Shapes[0], ShapeSource::Assertion, Candidates.Comparison)};
    if (std::optional<Launch> Declared = fromPrimitive())
      return {*Declared};
    return compare();
  }

private:
  Launch launchWith(BlockShape Shape,
                    ShapeSource::Form Kind = ShapeSource::AnyBlock,
                    SourceLocation Loc = {}) const {
    Launch L = Shapeless;
    L.IsOnlyDeclared = true;
    L.Source = {Kind,
                Loc.isValid() ? U.Context.getSourceManager().getFileLoc(Loc)
                              : Kernel.Decl->getLocation(),
                {Shape.X, Shape.Y, Shape.Z},
                userInstantiationOf(Kernel.Decl)};
    return L;
  }

  bool traps(BlockShape Shape) const {
    Machine M(U, {.Shape = Shape, .StepLimit = AssertionSteps});
    Evaluator(M).run(Kernel.Decl, Shapeless.Known);
    return llvm::any_of(M.Traps, [&](Cond Failing) {
      return !M.Conds.certain(Failing).empty();
    });
  }

  template <Contract Rule> bool has() const {
    return (Kernel.Operations &
            operationsWhere([](Contract Own) { return Own == Rule; }))
        .any();
  }

  /// The block that all the kernel's CUB primitives are declared for, unless
  /// larger launch bounds suggest that they serve a part of it.
  std::optional<Launch> fromPrimitive() {
    if (!has<Contract::DeclaredBlock>())
      return std::nullopt;
    Run Probe(U, launchWith(Shapes[0]), {.Shape = Shapes[0]});
    const Event *First = nullptr;
    for (const Event &E : Probe.M.Log.Events) {
      const auto *Primitive = E.as<PrimitiveCall>();
      if (Primitive && !First)
        First = &E;
      else if (Primitive &&
               Primitive->Declared != First->as<PrimitiveCall>()->Declared)
        return std::nullopt;
    }
    if (!First)
      return std::nullopt;
    BlockShape Declared = First->as<PrimitiveCall>()->Declared;
    if (traps(Declared))
      return std::nullopt;
    if (!Bounds || threadLimitOf(Kernel.Decl) == Declared.threads())
      return launchWith(Declared, ShapeSource::Primitive,
                        First->Site->At->getBeginLoc());
    if (!llvm::is_contained(Shapes, Declared))
      Shapes.push_back(Declared);
    return std::nullopt;
  }

  /// An examination refers to its launch.
  struct Trial {
    Trial(ParsedUnit &U, Launch Given, BlockShape Shape)
        : L(std::move(Given)), Exam(U, L, Shape) {}
    Launch L;
    Examination Exam;

    /// Lower is better.
    std::pair<size_t, size_t> rank() const {
      return {Exam.violations().size(),
              llvm::count_if(Exam.real().Sites, [](const auto &Site) {
                return Site.second.Status == SiteStatus::Undecided;
              })};
    }
  };

  AssumedBlock compare() {
    Trial First(U, launchWith(Shapes[0]), Shapes[0]);
    const Run &Reference = First.Exam.real();
    bool FillsBounds = Bounds && !Candidates.NamesRows;
    bool Counts = has<Contract::NamedBarrier>() || has<Contract::Arrival>();
    AssumedBlock Found{Shapeless};
    BlockShape Best = Shapes[0];
    std::pair BestRank = First.rank();
    unsigned Ties = 0;

    uint64_t Steps = 0;
    bool Searches = Reference.M.Log.IsComplete &&
                    (BestRank.first || (Counts && !FillsBounds));
    for (BlockShape Shape :
         Searches ? ArrayRef(Shapes).drop_front() : ArrayRef<BlockShape>()) {
      Trial Next(U, launchWith(Shape), Shape);
      const Run &Other = Next.Exam.real();
      Steps += Other.M.T.Steps;
      if (!Other.M.Log.IsComplete || Steps > 4 * U.Options.StepBudget)
        return {Shapeless};
      bool Fits = reachesAllOf(Other, Reference);
      for (const auto &[Site, Judged] : Other.Sites)
        if (!Next.Exam.isFaulty(Site) && (Fits || Judged.isProved()))
          Found.Cured.insert(Site);
      // Only a fault speaks against the size of the launch bounds.
      if (Fits && Next.rank() <= BestRank &&
          (!FillsBounds || Next.rank().first < First.rank().first)) {
        Ties = Next.rank() == BestRank ? Ties + 1 : 0;
        Best = Ties ? Best : Shape;
        BestRank = Next.rank();
      }
    }

    bool HasLastingFault =
        llvm::any_of(First.Exam.violations(), [&](const Violation &Fault) {
          return !Found.Cured.contains(Fault.Site);
        });
    if (Best != Shapes[0])
      for (const auto &Site : Reference.Sites)
        if (!First.Exam.isFaulty(Site.first))
          Found.Cured.insert(Site.first);
    if (Counts && Searches && !Ties && (!FillsBounds || Best != Shapes[0]))
      Found.Assumed = launchWith(Best, ShapeSource::BarrierCounts);
    else if (FillsBounds)
      Found.Assumed =
          launchWith(Best, ShapeSource::LaunchBounds, Bounds->getLocation());
    else if (HasLastingFault)
      Found.Assumed = launchWith(Best);
    const LaunchShape &Chosen = Found.Assumed.Source.Given;
    Found.Others = Shapes;
    llvm::erase(Found.Others, BlockShape{Chosen.X, Chosen.Y, Chosen.Z});
    return Found;
  }

  ParsedUnit &U;
  const Launch &Shapeless;
  const FunctionInfo &Kernel;
  CandidateShapes Candidates;
  std::vector<BlockShape> &Shapes;
  const CUDALaunchBoundsAttr *Bounds;
};

} // namespace

AssumedBlock assumeBlock(ParsedUnit &U, const Launch &Shapeless) {
  return BlockFinder(U, Shapeless).find();
}

} // namespace cuda_warp
