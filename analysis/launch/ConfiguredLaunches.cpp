#include "analysis/launch/ConfiguredLaunches.h"
#include "analysis/source/DialectMarks.h"
#include "analysis/source/Names.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace cuda_warp {

/// The kernel that the dialect has instantiated for entry number \p Index.
static const Decl *instantiatedFor(size_t Index, ASTContext &Context) {
  const auto *Scope = Context.getTranslationUnitDecl()
                          ->lookup(&Context.Idents.get(
                              (InstantiationPrefix + Twine(Index)).str()))
                          .find_first<NamespaceDecl>();
  if (Scope)
    for (const Decl *Member : Scope->decls())
      if (const auto *Pointer = dyn_cast<VarDecl>(Member);
          Pointer && Pointer->hasInit())
        return Pointer->getInit()->getReferencedDeclOfCallee();
  return nullptr;
}

static Expected<int64_t> numberOf(StringRef Word, const FunctionDecl *Kernel) {
  if (int64_t Number = 0; !Word.getAsInteger(0, Number))
    return Number;
  if (Word == "true" || Word == "false")
    return Word == "true";
  if (const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate())
    for (auto [Parameter, Argument] :
         llvm::zip(*Template->getMostRecentDecl()->getTemplateParameters(),
                   Kernel->getTemplateSpecializationArgs()->asArray()))
      if (Parameter->getName() == Word &&
          Argument.getKind() == TemplateArgument::Integral)
        return Argument.getAsIntegral().extOrTrunc(64).getExtValue();
  return createStringError("it has no integer template parameter '" + Word +
                           "'");
}

/// \p Text is a sum of products.
static Expected<int64_t> valueOf(StringRef Text, const FunctionDecl *Kernel) {
  uint64_t Total = 0;
  for (StringRef Summand : llvm::split(Text, '+')) {
    uint64_t Product = 1;
    for (StringRef Factor : llvm::split(Summand, '*')) {
      Expected<int64_t> Number = numberOf(Factor, Kernel);
      if (!Number)
        return Number;
      Product *= *Number;
    }
    Total += Product;
  }
  return Total;
}

static Error readShape(StringRef Text, const FunctionDecl *Kernel,
                       LaunchShape &Into) {
  std::array<int64_t, 3> Extents{1, 1, 1};
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, ',');
  for (auto [Extent, Part] : llvm::zip(Extents, Parts)) {
    if (Error Bad = valueOf(Part, Kernel).moveInto(Extent))
      return Bad;
    if (Extent < 1 || Extent > INT32_MAX)
      return createStringError("'" + Text + "' has an extent of " +
                               Twine(Extent));
  }
  Into = {unsigned(Extents[0]), unsigned(Extents[1]), unsigned(Extents[2])};
  return Error::success();
}

/// \p Path is a parameter, or a member of one such as "params.tiles".
static Error readArgument(StringRef Path, StringRef Text, Launch &Into) {
  const FunctionDecl *Kernel = Into.Kernel->Decl;
  ASTContext &Context = Kernel->getASTContext();
  const ValueDecl *Part = nullptr;
  KnownArgument Known{};
  for (const ParmVarDecl *Parameter : Kernel->parameters())
    if (Parameter->getName() == Path.split('.').first) {
      Part = Parameter;
      Known.Parameter = Parameter->getFunctionScopeIndex();
    }
  for (StringRef Name : llvm::drop_begin(llvm::split(Path, '.'))) {
    const RecordDecl *Record = Part && !Part->isInvalidDecl()
                                   ? Part->getType()->getAsRecordDecl()
                                   : nullptr;
    const auto *Field =
        Record
            ? Record->lookup(&Context.Idents.get(Name)).find_first<FieldDecl>()
            : nullptr;
    Part = Field && !Field->isBitField() ? Field : nullptr;
    Known.Begin += Part ? Layout(Context).bitOffsetOf(Field) : 0;
  }
  std::optional<IntType> Type =
      Part ? Layout(Context).integerType(Part->getType()) : std::nullopt;
  if (!Type)
    return createStringError("it has no integer or pointer parameter '" + Path +
                             "'");
  if (Error Bad = valueOf(Text, Kernel).moveInto(Known.Number))
    return Bad;
  Known.Number = Type->wrap(Known.Number);
  Known.End = Known.Begin + Layout(Context).bitsOf(Part->getType());
  Into.Known.push_back(Known);
  return Error::success();
}

static Error read(const ConfiguredKernel &Entry, Launch &Into) {
  for (const auto &[Key, Text] : Entry.Settings) {
    LaunchShape *Shape = Key == "block"     ? &Into.Source.Given
                         : Key == "cluster" ? &Into.Cluster
                         : Key == "grid"    ? &Into.Grid
                                            : nullptr;
    if (Error Bad = Shape ? readShape(Text, Into.Kernel->Decl, *Shape)
                          : readArgument(Key, Text, Into))
      return Bad;
  }
  auto [X, Y, Z] = Into.Source.Given;
  if (X && !BlockShape{X, Y, Z}.isLaunchable())
    return createStringError("no GPU launches a block of " +
                             BlockShape{X, Y, Z}.str() + " threads");
  return Error::success();
}

std::vector<Launch> configuredLaunchesOf(const FunctionInfo &Kernel,
                                         ParsedUnit &U,
                                         std::vector<Gap> &Gaps) {
  std::vector<Launch> Launches;
  for (auto [Index, Entry] : llvm::enumerate(U.Options.Instantiations)) {
    bool HasArguments = StringRef(Entry.Name).contains('<');
    if (Entry.Settings.empty() ||
        !(HasArguments ? declaresSameEntity(instantiatedFor(Index, U.Context),
                                            Kernel.Decl)
                       : hasName(Kernel.Decl, Entry.Name)))
      continue;
    Launch L{.Kernel = &Kernel,
             .Source = {ShapeSource::Configured, Kernel.Decl->getLocation()},
             .IsOnlyDeclared = true};
    std::string Misfit = toString(read(Entry, L));
    if (Misfit.empty())
      Launches.push_back(std::move(L));
    // A pattern speaks of those kernels that have the names which it uses.
    else if (HasArguments || !StringRef(Entry.Name).contains('*'))
      Gaps.push_back({GapKind::BadInstantiation,
                      {},
                      Misfit,
                      L.Source.Loc,
                      Kernel.Decl->getNameAsString()});
  }
  return Launches;
}

} // namespace cuda_warp
