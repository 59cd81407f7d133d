#include "analysis/pipeline/Outline.h"
#include "analysis/domain/Dependencies.h"
#include "analysis/domain/Valuation.h"
#include "analysis/interp/Layout.h"
#include "analysis/source/Names.h"
#include "analysis/witness/ArgumentPart.h"

using namespace clang;

namespace cuda_warp {

static constexpr size_t MaxModes = 4;

static bool canHang(const Event &E) {
  if (const auto *Use = E.as<BarrierUse>())
    return Use->Count.T || !E.waits();
  return E.as<PhaseTest>() || E.as<ClusterBarrierUse>() ||
         (E.Op->Rule == Contract::WholeWarpgroups && E.Op->Traits & MeetsApart);
}

static bool mayOrder(const Event &E) {
  return canHang(E) || E.as<BarrierUse>() || E.as<MbarrierInit>() ||
         E.as<MbarrierArrival>() || E.Op->Name.starts_with("cp.") ||
         E.Op->Name == "wgmma.wait_group";
}

/// The argument and the number, if \p Test compares the two for equality.
static std::optional<KnownArgument> modeTestedBy(const Definition &Test) {
  if (Test.Kind != Definition::Equal)
    return std::nullopt;
  Slice Input = sliceOf({Test.Operands[0]});
  const auto *Root = dyn_cast<Opaque>(Input.Whole);
  const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(
      Root ? Root->Source.Origin.as<ValueDecl>() : nullptr);
  std::optional<int64_t> Number = constantOf(Test.Operands[1]);
  if (!Parameter || !Number)
    return std::nullopt;
  ASTContext &Context = Parameter->getASTContext();
  std::optional<Scalar> Part =
      scalarAt({"", Parameter->getType()}, Input.First, Context);
  if (!Part)
    return std::nullopt;
  return KnownArgument{Parameter->getFunctionScopeIndex(), Input.First,
                       Input.First + Layout(Context).bitsOf(Part->Type),
                       *Number};
}

/// The waits of `cuda::barrier` share their loop with those that time out.
static bool isLibraryWait(const CallPath *Site) {
  for (Site = Site->Caller; Site && topNamespaceOf(Site->Callee) == "cuda";
       Site = Site->Caller)
    if (Site->Callee->getIdentifier() &&
        llvm::is_contained<StringRef>({"wait", "wait_parity"},
                                      Site->Callee->getName()))
      return true;
  return false;
}

static bool isOpen(const Event &E, const SiteVerdicts &Sites) {
  const auto *Judged = Sites.find(E.Site);
  return Judged != Sites.end() &&
         Judged->second.Status == SiteStatus::Undecided &&
         (namesParticipants(E.Op->Rule) || E.Op->Rule == Contract::MaskedLanes);
}

Outline::Outline(Run &Walk, const FunctionInfo &Kernel)
    : CanHang(Kernel.Effects & OrdersGrid), UsesTokens(!Walk.M.Log.IsComplete) {
  Machine &Symbolic = Walk.M;
  llvm::DenseSet<const CallPath *> Calls;
  llvm::SetVector<Cond> Conditions;

  for (const Event &E : Symbolic.Log.Events) {
    CanHang |= canHang(E);
    // A block's first allocation of tensor memory always finds room.
    if (E.Op->Traits & KeepsItsWarp)
      CanHang |= std::exchange(AllocatesTensorMemory, true) || E.Loop;
    HasMbarriers |= E.as<MbarrierInit>() || E.as<PhaseTest>();
    UsesCluster |= E.as<ClusterBarrierUse>() != nullptr;
    if (const auto *Test = E.as<PhaseTest>()) {
      Waits.try_emplace(E.Site, true).first->second &=
          Test->Blocks || isLibraryWait(E.Site);
      UsesTokens |= !Test->Parity.T;
    }
    if (canHang(E) || E.as<MbarrierArrival>() || E.as<Issue>())
      Conditions.insert(E.Active);
    if (isOpen(E, Walk.Sites))
      OpenSites.insert(E.Site);
    if (mayOrder(E) || OpenSites.contains(E.Site))
      for (const CallPath *Call = E.Site->Caller;
           Call && Calls.insert(Call).second; Call = Call->Caller)
        Entered.insert(Symbolic.U.Graph.infoOf(Call->Callee).Decl);
    if (E.as<PhaseTest>() || E.as<BarrierUse>())
      for (auto [Warp, Role] : llvm::enumerate(Roles))
        if (Symbolic.Conds.possible(E.Active).lanesOf(Warp))
          Role = llvm::hash_combine(Role, E.Site);
  }
  if (Symbolic.Conds.isExhausted())
    return;

  for (unsigned Asked :
       Symbolic.Conds.partsOf(Conditions.getArrayRef()).Questions) {
    const Definition &Test = Symbolic.Conds.question(Asked).Meaning;
    if (auto Mode = modeTestedBy(Test);
        Mode && Modes.size() < MaxModes && !llvm::is_contained(Modes, *Mode))
      Modes.push_back(*Mode);
    TestsFlags = TestsFlags ||
                 (Test.Kind == Definition::Equal &&
                  !Dependencies(Symbolic.T).addQuestion(Asked).Loads.empty());
  }
}

} // namespace cuda_warp
