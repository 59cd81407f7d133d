#include "analysis/Analyze.h"
#include "analysis/Findings.h"
#include "analysis/OrderFindings.h"
#include "analysis/kernel/Coverage.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/LaunchTable.h"
#include "analysis/models/CudaModels.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cuda_warp {
namespace {

class UnitAnalysis {
public:
  UnitAnalysis(ASTContext &Context, const AnalysisOptions &Options,
               const ParseFacts &Facts)
      : Known(Options), U{Context, Options, Facts, Known}, Findings(U),
        Points(U), Order(U, Points, Findings, Result) {}

  Report run() {
    LaunchTable Table = buildLaunchTable(U, Result);
    llvm::DenseMap<SourceLocation, size_t> LaunchesOfText;
    for (const auto &[Kernel, Launches] : Table)
      LaunchesOfText[Kernel->Decl->getLocation()] +=
          std::max<size_t>(Launches.size(), 1);
    for (const auto &[Kernel, Launches] : Table) {
      Order.HasOtherLaunches = LaunchesOfText[Kernel->Decl->getLocation()] > 1;
      if (Launches.empty())
        listSites({Kernel});
      for (const Launch &L : Launches)
        analyze(L);
    }
    Result.Findings = Findings.finish();
    Result.CanIncludeHelpers = U.Facts.CanIncludeHelpers;
    return std::move(Result);
  }

private:
  /// One warning for a kernel, however many instantiations it has.
  void addGap(const Launch &L, Gap Unseen) {
    const FunctionDecl *Kernel = L.Kernel->Decl;
    Unseen.Kernel = Kernel->getNameAsString();
    Unseen.Loc = isUserCode(Kernel)            ? Kernel->getLocation()
                 : L.Source.UserCall.isValid() ? L.Source.UserCall
                                               : L.Source.Loc;
    if (GapPlaces.insert(Unseen.Loc).second)
      Result.Gaps.push_back(std::move(Unseen));
  }

  /// Without a shape nothing is judged, but the sites still count as undecided.
  void listSites(const Launch &L) {
    if ((!L.Kernel->mustRun() && !mayHaveHazards(L)) ||
        !U.Context.getLangOpts().CUDAIsDevice)
      return;
    Run Probe(U, L, {.Shape = {threadLimitOf(L.Kernel->Decl), 1, 1}});
    addCoverage(Result, L, Probe, {}, Order.check(L, Probe, {}));
    if (L.Source.Loc.isValid() && !Probe.M.Gaps.empty())
      addGap(L, Probe.M.Gaps.front());
  }

  /// With run-time extents, a fault has to show in every stand-in shape.
  void keepCommonFaults(const Launch &L, ArrayRef<BlockShape> OtherShapes,
                        SmallVector<const Violation *> &Violations) {
    // A table of block sizes often goes on below a warp, to no purpose.
    if (L.IsOneOfMany && L.Source.Given.isExact())
      llvm::erase_if(Violations, [](const Violation *B) {
        return B->What.Kind == FaultKind::AbsentLaneRead;
      });
    if (!L.Source.Given.isExact())
      llvm::erase_if(Violations, [&](const Violation *B) {
        return llvm::is_contained({FaultKind::BarrierCount,
                                   FaultKind::ArrivalCount,
                                   FaultKind::DeclaredShapeDiffers,
                                   FaultKind::StatedShapeDiffers},
                                  B->What.Kind) &&
               (B->Check != CheckKind::Linear || !L.Source.Given.X);
      });
    for (BlockShape Shape : OtherShapes) {
      if (Violations.empty())
        return;
      Examination Other(U, L, Shape);
      llvm::erase_if(Violations, [&](const Violation *B) {
        return !Other.isFaulty(B->Site) && Other.real().Sites.contains(B->Site);
      });
    }
  }

  void analyze(const Launch &L) {
    if (!U.Context.getLangOpts().CUDAIsDevice)
      return addGap(L, {GapKind::HostPass});
    if (std::optional<Finding> Contradiction = contradictionIn(L))
      Findings.add(std::move(*Contradiction));
    SmallVector<BlockShape, 3> Shapes = standInShapesOf(L);
    if (Shapes.empty())
      return listSites(L);
    bool MayShareSlots = !Shapes[0].isFlat() &&
                         L.Kernel->Effects & NamesShared &&
                         L.Kernel->Effects & ReadsX;
    if (!L.Kernel->mustRun() && !MayShareSlots && !mayHaveHazards(L))
      return;

    Examination Exam(U, L, Shapes[0]);
    SmallVector<const Violation *> Violations(
        llvm::make_pointer_range(Exam.violations()));
    if (ArrayRef<Gap> Gaps = Exam.real().M.Gaps; !Gaps.empty()) {
      addGap(L, Gaps.front());
      // The lost code may have been the very test that makes it right.
      if (llvm::any_of(Gaps, [](const Gap &Unseen) {
            return Unseen.isLostCode() || Unseen.Kind == GapKind::ReturnInAsm;
          }))
        Violations.clear();
    }
    keepCommonFaults(L, ArrayRef(Shapes).drop_front(), Violations);
    Findings.add(L, Exam, Violations);

    std::vector<RaggedFault> Ragged = findRaggedFaults(L, Exam.real(), Points);
    for (const RaggedFault &Fault : Ragged) {
      Findings.add(L, Shapes[0], Fault);
      Violations.push_back(&Fault.What);
    }
    addCoverage(Result, L, Exam.real(), Violations,
                Order.check(L, Exam.real(), Violations));
  }

  CudaModels Known;
  ParsedUnit U;
  Report Result;
  FindingSet Findings;
  LaunchPoints Points;
  OrderFindings Order;
  llvm::DenseSet<SourceLocation> GapPlaces;
};

} // namespace

Report analyzeUnit(ASTContext &Context, const AnalysisOptions &Options,
                   const ParseFacts &Facts) {
  return UnitAnalysis(Context, Options, Facts).run();
}

} // namespace cuda_warp
