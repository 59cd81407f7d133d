#include "analysis/witness/RaggedEdges.h"
#include "analysis/source/UserCode.h"
#include "analysis/witness/Bounds.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Regex.h"
#include <list>

using namespace clang;

namespace cuda_warp {

/// For one launch. The runs of the first witness are always made.
static constexpr unsigned MaxRuns = 96;
static constexpr uint64_t MaxSteps = 250'000;

/// The first block and the last, then the others that may hold an edge.
static SmallVector<BlockIndex> blocksToTry(const Witness &Given,
                                           BlockShape Shape) {
  BlockIndex Last;
  for (auto [Index, Extent] : llvm::zip(Last, Given.Grid))
    Index = std::max<int64_t>(Extent - 1, 0);
  llvm::SmallSetVector<std::tuple<int64_t, int64_t, int64_t>, 8> Found;
  Found.insert({0, 0, 0});
  Found.insert({Last[0], Last[1], Last[2]});
  for (auto [Axis, Extent] :
       llvm::enumerate(std::array{Shape.X, Shape.Y, Shape.Z})) {
    auto Add = [&](int64_t Index) {
      BlockIndex Block{};
      Block[Axis] = std::clamp<int64_t>(Index, 0, Last[Axis]);
      Found.insert({Block[0], Block[1], Block[2]});
    };
    Add(Last[Axis]);
    // A grid may be too large for its data, or stride over it.
    for (std::optional<int64_t> Size : Given.Arguments)
      for (unsigned PerBlock : {Extent, Shape.threads()})
        Add(Size.value_or(0) / PerBlock % (Last[Axis] + 1));
    for (int64_t Index = 1; Last[Axis] < 8 && Index < Last[Axis]; ++Index)
      Add(Index);
  }
  return llvm::map_to_vector(Found, [](auto Block) {
    return BlockIndex{get<0>(Block), get<1>(Block), get<2>(Block)};
  });
}

/// NDEBUG takes an assertion out of the AST, but it still states what the
/// author expects. One that tests a remainder is taken to exclude ragged sizes.
static bool hasErasedPrecondition(ParsedUnit &U, const FunctionDecl *Function) {
  static const llvm::Regex Assertion(
      R"((^|[^_[:alnum:]])assert *\([^;]*(%|[^&]&[^&]))");
  return U.Facts.Macros && U.Facts.Macros->isMacroDefined("NDEBUG") &&
         isUserCode(Function) && Function->hasBody() &&
         Assertion.match(U.Lost.textOf(Function->getBody()->getSourceRange()));
}

/// Whether \p Point passes the numbers that \p L was judged with.
static bool isLaunchOf(const LaunchPoint &Point, const Launch &L) {
  return Point.Arguments.size() == L.Kernel->Decl->getNumParams() &&
         llvm::all_of(L.Known, [&](const KnownArgument &Fixed) {
           return llvm::any_of(
               Point.Arguments[Fixed.Parameter], [&](const Cell &Part) {
                 return Part.Begin == Fixed.Begin &&
                        constantOf(Part.Content.T) == Fixed.Number;
               });
         });
}

namespace {

class EdgeSearch {
public:
  EdgeSearch(const Launch &L, Run &Symbolic)
      : Wanted(sitesUnderBounds(Symbolic)), U(Symbolic.M.U), L(L),
        Shape(Symbolic.M.Setting.Shape) {}

  void search(ArrayRef<LaunchPoint> Points) {
    Run Open(U, {.Kernel = L.Kernel, .Extents = L.Extents}, {.Shape = Shape});
    KernelBounds Bounds(Open, L.Kernel->Decl);
    // The launches take turns, so that one with many witnesses starves none.
    std::list<std::pair<const LaunchPoint *, WitnessSearch>> Searches;
    for (const LaunchPoint &Point : Points)
      if (isLaunchOf(Point, L) &&
          llvm::none_of(Point.Callers, [&](const FunctionDecl *Caller) {
            return hasErasedPrecondition(U, Caller);
          }))
        Searches.emplace_back(&Point, WitnessSearch(Point, Bounds.Parts, Shape,
                                                    Bounds.Constants));
    while (!Searches.empty() && !isOver()) {
      auto &[Point, Search] = Searches.front();
      if (std::optional<Witness> Next = Search.next()) {
        tryWitness(*Next, Bounds, Point->Loc);
        Searches.splice(Searches.end(), Searches, Searches.begin());
      } else {
        Searches.pop_front();
      }
    }
  }

  llvm::SmallSetVector<const CallPath *, 8> Wanted;
  std::vector<RaggedFault> Found;

private:
  bool isOver() const {
    return Wanted.empty() || Runs >= MaxRuns || Steps >= MaxSteps;
  }

  void tryWitness(const Witness &Given, const KernelBounds &Bounds,
                  SourceLocation Loc) {
    // An assertion in any block rules the witness out for all.
    std::vector<std::shared_ptr<const WitnessRun>> Blocks;
    for (BlockIndex Block : blocksToTry(Given, Shape)) {
      if (Blocks.size() >= 2 && isOver())
        break;
      const WitnessRun &New = *Blocks.emplace_back(std::make_shared<WitnessRun>(
          U, L, Shape, Bounds.Parts, Given, Block));
      ++Runs;
      Steps += New.result().M.T.Steps;
      if (!New.result().M.Log.IsComplete || !New.isAllowed())
        return;
    }
    for (const auto &Block : Blocks)
      Wanted.remove_if([&](const CallPath *Site) {
        std::optional<Violation> Broken = violationAt(Site, *Block, Bounds);
        if (Broken)
          Found.push_back({std::move(*Broken), Block, Loc});
        return Broken.has_value();
      });
  }

  std::optional<Violation> violationAt(const CallPath *Site,
                                       const WitnessRun &Block,
                                       const KernelBounds &Bounds) {
    Run &Result = Block.result();
    SiteVerdict Judged = Result.Sites.lookup(Site);
    FaultKind Kind = Judged.What.Kind;
    if (!Judged.isFaulty() || !Block.hangsOnDataAlone(Judged.Worst->Active) ||
        !(isAboutThreads(Kind) || Kind == FaultKind::AbsentLaneRead ||
          Kind == FaultKind::BarrierCount))
      return std::nullopt;
    for (const CallPath *Step = Site->Caller; Step; Step = Step->Caller)
      if (hasErasedPrecondition(U, Step->Callee))
        return std::nullopt;

    // The bound may have split the threads in another round than the worst.
    for (const Event &E : Result.M.Log.Events) {
      if (&E < Judged.Worst || E.Site != Site)
        continue;
      GuardList Selecting = selectingGuardsOf(E, Result.M.T);
      const auto *Bound = llvm::find_if(Selecting, [&](const Guard *G) {
        return Bounds.Conditions.contains(G->Condition);
      });
      if (Bound != Selecting.end())
        return Violation{CheckKind::Bounds, Site,     E.Op,  Judged.What,
                         Judged.Related,    {*Bound}, false, Selecting};
    }
    return std::nullopt;
  }

  ParsedUnit &U;
  const Launch &L;
  BlockShape Shape;
  unsigned Runs = 0;
  uint64_t Steps = 0;
};

} // namespace

std::vector<RaggedFault> findRaggedFaults(const Launch &L, Run &Symbolic,
                                          LaunchPoints &Points) {
  EdgeSearch Edges(L, Symbolic);
  if (Edges.Wanted.empty() || !Symbolic.M.Log.IsComplete ||
      L.Source.Kind == ShapeSource::OtherUnit || L.Source.isAssumed())
    return {};
  if (L.IsOnlyDeclared)
    Edges.search(Points.anywhere(L, Symbolic.M.Setting.Shape));
  else
    Edges.search(Points.of(*L.Kernel));
  return std::move(Edges.Found);
}

} // namespace cuda_warp
