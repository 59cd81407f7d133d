#include "analysis/witness/Bounds.h"
#include "analysis/domain/Dependencies.h"

using namespace clang;

namespace cuda_warp {

namespace {

class BoundFinder {
public:
  explicit BoundFinder(Terms &T) : T(T) {}

  SmallVector<unsigned> boundsIn(Cond C) {
    SmallVector<unsigned> Found = T.Conds.partsOf(C).Questions;
    llvm::erase_if(Found, [&](unsigned Asked) {
      auto [Entry, IsNew] = IsBound.try_emplace(Asked);
      return !(IsNew ? Entry->second = isBound(Asked) : Entry->second);
    });
    return Found;
  }

private:
  /// An order test that threads answer differently, and not for their own data.
  bool isBound(unsigned Asked) {
    const Question &Test = T.Conds.question(Asked);
    if (Test.Meaning.Kind != Definition::Less || Test.Kind == Question::Uniform)
      return false;
    Dependencies Found(T);
    return llvm::all_of(Found.addQuestion(Asked).Loads,
                        [&](const Slice &Load) {
                          return dissenters(T.Conds.everyone(),
                                            T.classesOf(Load.Whole), WarpSize)
                              .empty();
                        }) &&
           llvm::all_of(Found.Unresolved, [](const Opaque *Unknown) {
             return Unknown->Why != Imprecision::ActiveMask;
           });
  }

  Terms &T;
  llvm::DenseMap<unsigned, bool> IsBound;
};

} // namespace

llvm::SmallSetVector<const CallPath *, 8> sitesUnderBounds(Run &Symbolic) {
  llvm::SmallSetVector<const CallPath *, 8> Found;
  BoundFinder Finder(Symbolic.M.T);
  for (const Event &E : Symbolic.M.Log.Events)
    if (const auto *Site = Symbolic.Sites.find(E.Site);
        Site != Symbolic.Sites.end() &&
        Site->second.Status == SiteStatus::Undecided &&
        !llvm::is_contained({Contract::OneThread, Contract::OncePerObject,
                             Contract::OneValuePerSlot},
                            E.Op->Rule) &&
        !Found.contains(E.Site) && !Finder.boundsIn(E.Active).empty())
      Found.insert(E.Site);
  return Found;
}

KernelBounds::KernelBounds(Run &Open, const FunctionDecl *Kernel) {
  Machine &M = Open.M;
  BoundFinder Finder(M.T);
  Dependencies Tests(M.T), Sizes(M.T), Addresses(M.T);
  llvm::DenseSet<const Guard *> Seen;
  for (Cond Failing : M.Traps)
    Tests.add(Failing);
  for (const Event &E : M.Log.Events) {
    if (E.as<Progress>() || E.as<SharedStore>())
      continue;
    Tests.add(E.Active);
    for (const Value &Operand : E.subjects())
      if (E.as<WarpExchange>() || E.as<BarrierUse>())
        Tests.add(Operand.T);
    // The guard of a switch does not record who takes which case.
    for (const Guard *G = E.Guards;
         G && (G->After == Never || Seen.insert(G).second); G = G->Outer)
      for (unsigned Asked : Finder.boundsIn(M.Conds.simplify(
               G->After == Never ? E.Active : G->After, G->Before))) {
        Conditions.insert(G->Condition);
        Sizes.addQuestion(Asked);
      }
  }
  for (const Slice &Load : Sizes.Loads)
    Addresses.add(cast<Opaque>(Load.Whole)->Source.Operands[0]);

  auto Add = [&](const Slice &Input, bool IsAddress) {
    const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(
        cast<Opaque>(Input.Whole)->Source.Origin.as<ValueDecl>());
    std::optional<Scalar> Found =
        Parameter
            ? scalarAt({Parameter->getNameAsString(), Parameter->getType()},
                       Input.First, Kernel->getASTContext())
            : std::nullopt;
    if (Found && Found->Type->isPointerType() == IsAddress &&
        llvm::none_of(Parts, [&](const ArgumentPart &Old) {
          return Old.Name == Found->Name;
        }))
      Parts.push_back({*Found, Parameter->getFunctionScopeIndex(), Input.First,
                       Input.First + Layout(M.U.Context).bitsOf(Found->Type),
                       IsAddress});
  };
  for (const Slice &Input : Tests.Inputs)
    Add(Input, false);
  for (const Slice &Input : Addresses.Inputs)
    Add(Input, true);
  std::ranges::sort(Parts, {}, [](const ArgumentPart &Part) {
    return std::pair(Part.Parameter, Part.Begin);
  });
  llvm::append_range(Constants, Tests.Constants);
}

} // namespace cuda_warp
