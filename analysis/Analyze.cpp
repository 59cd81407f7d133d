#include "analysis/Analyze.h"
#include "analysis/Findings.h"
#include "analysis/KernelGaps.h"
#include "analysis/OrderFindings.h"
#include "analysis/kernel/AssumedBlock.h"
#include "analysis/kernel/Coverage.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/ErrorGaps.h"
#include "analysis/launch/LaunchTable.h"
#include "analysis/models/CudaModels.h"
#include "analysis/source/UserCode.h"

using namespace clang;

namespace cuda_warp {
namespace {

class UnitAnalysis {
public:
  UnitAnalysis(ASTContext &Context, const AnalysisOptions &Options,
               const ParseFacts &Facts)
      : Known(Context, Options), U{Context, Options, Facts, Known}, Findings(U),
        Points(U), Order(U, Points, Findings, Result) {}

  Report run() {
    LaunchTable Table = buildLaunchTable(U, Result);
    llvm::DenseMap<SourceLocation, size_t> LaunchesOfText;
    for (const auto &[Kernel, Launches] : Table)
      LaunchesOfText[Kernel->Decl->getLocation()] +=
          std::max<size_t>(Launches.size(), 1);
    for (const auto &[Entry, Record] : llvm::zip(Table, Result.Kernels)) {
      const auto &[Kernel, Launches] = Entry;
      Current = &Record;
      Order.HasOtherLaunches = LaunchesOfText[Kernel->Decl->getLocation()] > 1;
      if (Launches.empty())
        analyzeWithoutBlock({Kernel});
      for (const Launch &L : Launches)
        if (L.IsOnlyDeclared && L.Source.Given.isUnknown())
          analyzeWithoutBlock(L);
        else
          analyze(L);
    }
    addErrorGaps(U, Result);
    Result.Findings = Findings.finish();
    Result.CanIncludeHelpers = U.Facts.CanIncludeHelpers;
    return std::move(Result);
  }

private:
  void addGap(const Launch &L, Gap Unseen) {
    Gaps.add(*Current, L, std::move(Unseen));
  }

  /// Without a shape nothing is judged, but the sites still count as undecided.
  void listSites(const Launch &L) {
    if ((!L.Kernel->mustRun() && !mayHaveHazards(L)) ||
        !U.Context.getLangOpts().CUDAIsDevice)
      return;
    Run Probe(U, L, {.Shape = {threadLimitOf(L.Kernel->Decl), 1, 1}});
    size_t Earlier = Result.Sites.size();
    SmallVector<const Violation *> Violations;
    auto Played = Order.check(L, Probe, Violations);
    addCoverage(Result, L, Probe, Violations, Played);
    if (!Probe.M.Gaps.empty())
      addGap(L, Probe.M.Gaps.front());
    else if (llvm::any_of(llvm::drop_begin(Result.Sites, Earlier),
                          [](const Site &Listed) {
                            return Listed.Status == SiteStatus::Undecided;
                          }))
      addGap(L, {L.Source.Loc.isValid() ? GapKind::ShapeUnknown
                                        : GapKind::NoLaunch});
  }

  void analyzeWithoutBlock(Launch L) {
    L.Source = {};
    if (!L.Kernel->mustRun())
      return listSites(L);
    if (!U.Context.getLangOpts().CUDAIsDevice)
      return addGap(L, {GapKind::HostPass});
    const AssumedBlock &Found = Assumptions.emplace_back(assumeBlock(U, L));
    if (!Found.Assumed.Source.Given.isExact())
      return listSites(L);
    llvm::SaveAndRestore Scope(Assumption, &Found);
    Current->Assumed = Found.Assumed.Source;
    analyze(Found.Assumed);
    if (Found.Assumed.Source.Kind == ShapeSource::AnyBlock)
      addGap(L, {GapKind::NoLaunch});
  }

  /// With run-time extents, a fault has to show in every stand-in shape.
  void keepCommonFaults(const Launch &L, ArrayRef<BlockShape> OtherShapes,
                        SmallVector<const Violation *> &Violations) {
    if (Assumption)
      llvm::erase_if(Violations, [&](const Violation *B) {
        return Assumption->Cured.contains(B->Site);
      });
    // A table of block sizes often goes on below a warp, to no purpose.
    if (L.IsOneOfMany && (L.Source.Given.isExact() ||
                          (L.Source.Given.X && L.Source.Given.X < WarpSize)))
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
    if (ArrayRef<Gap> Met = Exam.real().M.Gaps; !Met.empty()) {
      addGap(L, Met.front());
      // The lost code may have been the very test that makes it right.
      if (llvm::any_of(Met, [](const Gap &Unseen) {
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
    auto Played = Order.check(L, Exam.real(), Violations,
                              Assumption ? ArrayRef(Assumption->Others)
                                         : ArrayRef<BlockShape>());
    addCoverage(Result, L, Exam.real(), Violations, Played);
  }

  CudaModels Known;
  ParsedUnit U;
  Report Result;
  FindingSet Findings;
  LaunchPoints Points;
  OrderFindings Order;
  KernelGaps Gaps{Result, U.Options.IsStrict};
  /// Fixes are verified at the end, against the launches in here.
  std::deque<AssumedBlock> Assumptions;
  /// Of the kernel at hand.
  KernelRecord *Current = nullptr;
  const AssumedBlock *Assumption = nullptr;
};

} // namespace

Report analyzeUnit(ASTContext &Context, const AnalysisOptions &Options,
                   const ParseFacts &Facts) {
  return UnitAnalysis(Context, Options, Facts).run();
}

} // namespace cuda_warp
