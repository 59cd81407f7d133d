#include "analysis/launch/LaunchTable.h"
#include "analysis/launch/ConfiguredLaunches.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/HostLaunches.h"
#include "analysis/launch/Roots.h"
#include "analysis/source/Names.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Further launches with one shape keep only the arguments that they share.
constexpr size_t MaxArgumentVariants = 4;

/// Leaves of \p Old what holds for \p New too.
void merge(Launch &Old, const Launch &New) {
  for (auto [Own, Other] : llvm::zip(Old.LowZeroBits, New.LowZeroBits))
    Own = std::min(Own, Other);
  llvm::erase_if(Old.Known, [&](const KnownArgument &Argument) {
    return !llvm::is_contained(New.Known, Argument);
  });
  for (AlignedArgument &Own : Old.Aligned) {
    auto Other = llvm::find_if(New.Aligned, [&](const AlignedArgument &Bits) {
      return Bits.Parameter == Own.Parameter && Bits.Begin == Own.Begin &&
             Bits.End == Own.End;
    });
    Own.LowZeroBits = Other == New.Aligned.end()
                          ? 0
                          : std::min(Own.LowZeroBits, Other->LowZeroBits);
  }
}

/// The name of a kernel that the driver loads by a string ends in a space.
std::string nameOf(const FunctionInfo &Kernel) {
  return StringRef(Kernel.Decl->getNameAsString()).rtrim().str();
}

class TableBuilder {
public:
  TableBuilder(ParsedUnit &U, Report &Result)
      : U(U), Result(Result), Found(findRoots(U.Context)), Mangler(U.Context) {}

  LaunchTable build() {
    for (const FunctionDecl *Root : Found.Functions)
      U.Graph.infoOf(Root);
    for (const Expr *Init : Found.Initializers)
      U.Graph.addInitializer(Init);
    std::vector<Launch> HostLaunches = findHostLaunches(U, Result.Gaps);
    for (const FunctionInfo &Info : U.Graph.functions())
      if (Info.Decl->hasAttr<CUDAGlobalAttr>() && (Info.Body || Info.Loss))
        addKernel(Info);
    for (Launch &L : HostLaunches)
      addHostLaunch(std::move(L));
    for (const Launch &Settings : WithoutBlock)
      applySettings(Settings);
    for (const FunctionDecl *Template : Found.IdleTemplates)
      addIdleTemplate(Template);
    noteHiddenLaunches();
    return std::move(Table);
  }

private:
  const std::string &mangledNameOf(const FunctionInfo &Kernel) {
    auto [It, IsNew] = MangledNames.try_emplace(&Kernel);
    if (IsNew)
      It->second = Kernel.Decl->isImplicit() ? nameOf(Kernel)
                   : Kernel.Decl->isInvalidDecl()
                       ? Kernel.Decl->getQualifiedNameAsString()
                       : Mangler.getName(Kernel.Decl);
    return It->second;
  }

  void add(Launch New) {
    std::vector<Launch> &Launches = Table[New.Kernel];
    for (Launch &Old : Launches)
      Old.IsOnlyDeclared &= New.IsOnlyDeclared;
    size_t Variants = 0;
    for (Launch &Old : Launches) {
      // A declared shape says more than a launch that shows only part of one.
      if (Old.Source.isDeclared() && !New.Source.Given.isExact())
        return;
      if (Old.Source.Given != New.Source.Given ||
          Old.Excluded != New.Excluded || Old.Extents != New.Extents ||
          Old.IsOneOfMany > New.IsOneOfMany)
        continue;
      if (Old.Known == New.Known || ++Variants == MaxArgumentVariants)
        return merge(Old, New);
    }
    Launches.push_back(std::move(New));
  }

  void addKernel(const FunctionInfo &Kernel) {
    const FunctionDecl *Decl = Kernel.Decl;
    Table[&Kernel];
    const FunctionDecl *Pattern = Decl->getTemplateInstantiationPattern();
    Result.Kernels.push_back({Decl->getNameAsString(), mangledNameOf(Kernel),
                              (Pattern ? Pattern : Decl)->getLocation(),
                              Decl->isExternallyVisible(),
                              templateArgumentsOf(Decl)});
    size_t Gaps = Result.Gaps.size();
    for (Launch &L : configuredLaunchesOf(Kernel, U, Result.Gaps))
      (L.Source.Given.isExact() ? Table[&Kernel] : WithoutBlock)
          .push_back(std::move(L));
    if (Result.Gaps.size() > Gaps)
      Result.Kernels.back().Obstacle = Result.Gaps.back();
    for (const ShapeSource &Source : declaredShapesOf(Decl, U.Options))
      add({.Kernel = &Kernel, .Source = Source, .IsOnlyDeclared = true});
    for (const ExternalLaunch &Other : U.Options.ExternalLaunches)
      if (Other.MangledName == mangledNameOf(Kernel))
        add({&Kernel, sourceOf(Other, Decl)});
  }

  /// Gives a cluster, a grid and arguments to a kernel with no launch in sight.
  void applySettings(const Launch &Settings) {
    std::vector<Launch> &Launches = Table[Settings.Kernel];
    if (Launches.empty())
      return Launches.push_back(Settings);
    for (Launch &L : Launches)
      if (L.IsOnlyDeclared) {
        L.Grid = L.Grid.isExact() ? L.Grid : Settings.Grid;
        L.Cluster = L.Cluster.isExact() ? L.Cluster : Settings.Cluster;
        L.Known.insert(L.Known.begin(), Settings.Known.begin(),
                       Settings.Known.end());
      }
  }

  void addIdleTemplate(const FunctionDecl *Template) {
    Gap Idle{.Kind = GapKind::NotInstantiated,
             .Loc = Template->getLocation(),
             .Kernel = Template->getNameAsString()};
    Result.Kernels.push_back({.Name = Idle.Kernel,
                              .Loc = Idle.Loc,
                              .Arguments = templateArgumentsOf(Template),
                              .Obstacle = Idle});
    if (U.Options.IsStrict || !declaredShapesOf(Template, U.Options).empty())
      Result.Gaps.push_back(Idle);
  }

  void addHostLaunch(Launch L) {
    if (L.Kernel && L.Kernel->Decl->isImplicit())
      for (const FunctionInfo *Defined : llvm::make_first_range(Table))
        if (mangledNameOf(*Defined) == nameOf(*L.Kernel)) {
          // Its arguments are out of sight.
          L.Kernel = Defined;
          L.IsOnlyDeclared = true;
          break;
        }
    SourceLocation Loc =
        L.Source.UserCall.isValid() ? L.Source.UserCall : L.Source.Loc;
    bool IsDefined = Table.contains(L.Kernel);
    if (!Listed.insert({Loc, L.Kernel, L.Source.Given}).second && !IsDefined)
      return;
    if (Listed.size() > Result.Launches.size())
      Result.Launches.push_back({L.Kernel ? nameOf(*L.Kernel) : "",
                                 L.Kernel ? mangledNameOf(*L.Kernel) : "", Loc,
                                 L.Source.Given, IsDefined});
    if (IsDefined)
      add(std::move(L));
    else if (!L.Kernel)
      UnknownKernels.push_back(Loc);
    else if (!U.Options.LinksUnits &&
             declaredShapesOf(L.Kernel->Decl, U.Options).empty())
      Result.Gaps.push_back({GapKind::DefinedElsewhere,
                             L.Kernel->Decl->getLocation(), "", Loc,
                             nameOf(*L.Kernel)});
  }

  void noteHiddenLaunches() {
    llvm::append_range(Result.Gaps, U.Lost.hiddenLaunches());
    bool HasIdleKernel = llvm::any_of(Table, [](const auto &Entry) {
      return Entry.second.empty() && Entry.first->mustRun();
    });
    if (HasIdleKernel)
      for (SourceLocation Loc : UnknownKernels)
        Result.Gaps.push_back({.Kind = GapKind::IndirectLaunch, .Loc = Loc});
  }

  ParsedUnit &U;
  Report &Result;
  Roots Found;
  ASTNameGenerator Mangler;
  LaunchTable Table;
  std::map<const FunctionInfo *, std::string> MangledNames;
  std::set<std::tuple<SourceLocation, const FunctionInfo *, LaunchShape>>
      Listed;
  std::vector<SourceLocation> UnknownKernels;
  /// Configured launches that leave the block open.
  std::vector<Launch> WithoutBlock;
};

} // namespace

LaunchTable buildLaunchTable(ParsedUnit &U, Report &Result) {
  return TableBuilder(U, Result).build();
}

} // namespace cuda_warp
