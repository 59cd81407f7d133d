#include "analysis/launch/LaunchTable.h"
#include "analysis/launch/DeclaredShapes.h"
#include "analysis/launch/HostLaunches.h"
#include "analysis/launch/Roots.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Further launches with one shape keep only the arguments that they share.
constexpr size_t MaxArgumentVariants = 4;

/// Leaves of \p Old what holds for \p New too.
void merge(Launch &Old, const Launch &New) {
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
    noteHiddenLaunches();
    return std::move(Table);
  }

private:
  const std::string &mangledNameOf(const FunctionInfo &Kernel) {
    auto [It, IsNew] = MangledNames.try_emplace(&Kernel);
    if (IsNew)
      It->second = Kernel.Decl->isInvalidDecl()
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
    Result.Kernels.push_back({Decl->getNameAsString(), mangledNameOf(Kernel),
                              Decl->getLocation(),
                              Decl->isExternallyVisible()});
    for (const ShapeSource &Source : declaredShapesOf(Decl, U.Options))
      add({.Kernel = &Kernel, .Source = Source, .IsOnlyDeclared = true});
    for (const ExternalLaunch &Other : U.Options.ExternalLaunches)
      if (Other.MangledName == mangledNameOf(Kernel))
        add({&Kernel, sourceOf(Other, Decl)});
  }

  void addHostLaunch(Launch L) {
    SourceLocation Loc =
        L.Source.UserCall.isValid() ? L.Source.UserCall : L.Source.Loc;
    bool IsDefined = Table.contains(L.Kernel);
    if (!Listed.insert({Loc, L.Kernel, L.Source.Given}).second && !IsDefined)
      return;
    if (Listed.size() > Result.Launches.size())
      Result.Launches.push_back(
          {L.Kernel ? L.Kernel->Decl->getNameAsString() : "",
           L.Kernel ? mangledNameOf(*L.Kernel) : "", Loc, L.Source.Given,
           IsDefined});
    if (IsDefined)
      add(std::move(L));
    else if (!L.Kernel)
      UnknownKernels.push_back(Loc);
    else if (!U.Options.LinksUnits &&
             declaredShapesOf(L.Kernel->Decl, U.Options).empty())
      Result.Gaps.push_back({GapKind::DefinedElsewhere,
                             L.Kernel->Decl->getLocation(), "", Loc,
                             L.Kernel->Decl->getNameAsString()});
  }

  /// An error in host code matters if a launch may have been lost to it.
  void noteHiddenLaunches() {
    for (const FunctionDecl *Template : Found.IdleTemplates)
      if (!declaredShapesOf(Template, U.Options).empty())
        Result.Gaps.push_back({.Kind = GapKind::NotInstantiated,
                               .Loc = Template->getLocation(),
                               .Kernel = Template->getNameAsString()});
    llvm::append_range(Result.Gaps, U.Lost.hiddenLaunches());
    if (std::optional<Gap> Fatal = U.Lost.fatalError())
      return Result.Gaps.push_back(*Fatal);

    bool HasIdleKernel = llvm::any_of(Table, [](const auto &Entry) {
      return Entry.second.empty() && Entry.first->mustRun();
    });
    if (HasIdleKernel)
      for (SourceLocation Loc : UnknownKernels)
        Result.Gaps.push_back({.Kind = GapKind::IndirectLaunch, .Loc = Loc});

    bool MayLackLaunch = HasIdleKernel || !Found.IdleTemplates.empty() ||
                         (Found.IncludesKernelLibrary && Listed.empty());
    for (const FunctionInfo &Info : U.Graph.functions()) {
      if (!Info.Loss || !Info.Loss->isLostCode() ||
          Info.Decl->hasAttr<CUDAGlobalAttr>() ||
          (Info.Decl->hasAttr<CUDADeviceAttr>() &&
           !Info.Decl->hasAttr<CUDAHostAttr>()))
        continue;
      const FunctionDecl *Pattern =
          Info.Decl->getTemplateInstantiationPattern();
      StringRef Text =
          U.Lost.textOf((Pattern ? Pattern : Info.Decl)->getSourceRange());
      bool LostLaunch = Text.count("<<<") > Info.OwnLaunches;
      if (!LostLaunch && !MayLackLaunch)
        continue;
      MayLackLaunch = false;
      Result.Gaps.push_back(*Info.Loss);
      Result.Gaps.back().Loc = Info.Decl->getLocation();
    }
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
};

} // namespace

LaunchTable buildLaunchTable(ParsedUnit &U, Report &Result) {
  return TableBuilder(U, Result).build();
}

} // namespace cuda_warp
