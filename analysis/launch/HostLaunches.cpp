#include "analysis/launch/HostLaunches.h"
#include "analysis/launch/LaunchReader.h"
#include "analysis/source/UserCode.h"
#include "analysis/source/Walk.h"

using namespace clang;

namespace cuda_warp {

/// A shape is looked for in this many callers above a launch.
static constexpr unsigned MaxClimb = 16;
/// Host code runs as one thread, so a helper that builds a shape is cheap.
static constexpr uint64_t HostCallAllowances[] = {2'000, 40};

/// The functions that can launch, each after those that it calls.
static std::vector<const FunctionInfo *> launchersBottomUp(const CallGraph &G) {
  std::vector<const FunctionInfo *> Order;
  llvm::DenseSet<const FunctionInfo *> Seen;
  SmallVector<std::pair<const FunctionInfo *, size_t>> Stack;
  auto Push = [&](const FunctionInfo *Info) {
    if (Info->Effects & Launches && Seen.insert(Info).second)
      Stack.push_back({Info, 0});
  };
  for (const FunctionInfo &Root : G.functions())
    for (Push(&Root); !Stack.empty();) {
      auto &[Info, Next] = Stack.back();
      if (Next < Info->Callees.size())
        Push(Info->Callees[Next++]);
      else
        Order.push_back(Stack.pop_back_val().first);
    }
  return Order;
}

/// The nearest call in the user's code that leads to \p Library, or else the
/// explicit instantiation that does.
static SourceLocation userCallTo(const FunctionInfo &Library) {
  llvm::SetVector<const FunctionInfo *> Pending;
  Pending.insert(&Library);
  for (size_t Next = 0; Next < Pending.size(); ++Next)
    for (const FunctionInfo *Caller : Pending[Next]->Callers) {
      Pending.insert(Caller);
      if (!isUserCode(Caller->Decl))
        continue;
      SourceLocation Loc = Caller->Decl->getLocation();
      anyPartOf(Caller->Body, [&](const Expr *Part) {
        const auto *Call = dyn_cast<CallExpr>(Part);
        if (Call &&
            declaresSameEntity(Call->getDirectCallee(), Pending[Next]->Decl))
          Loc = Call->getExprLoc();
        return false;
      });
      return Loc;
    }
  for (const FunctionInfo *Function : Pending)
    if (SourceLocation Loc = userInstantiationOf(Function->Decl); Loc.isValid())
      return Loc;
  return {};
}

std::vector<Launch> findHostLaunches(ParsedUnit &U, std::vector<Gap> &Gaps) {
  struct Found {
    Launch What;
    /// Set if callers may know more of it.
    const FunctionInfo *OpenIn;
  };
  std::vector<Found> All;
  LaunchReader::Functions Open, SeenByCallers;
  llvm::DenseMap<const FunctionInfo *, unsigned> Climbed;

  for (const FunctionInfo *Function : launchersBottomUp(U.Graph)) {
    unsigned Height = 0;
    for (const FunctionInfo *Callee : Function->Callees)
      if (Open.contains(Callee))
        Height = std::max(Height, Climbed[Callee] + 1);
    if (!Height && !Function->OwnLaunches)
      continue;

    // If helpers make the conditions too intricate, the launches go without
    // them.
    std::optional<Machine> Host;
    std::optional<LaunchReader> Attempt;
    for (uint64_t Allowance : HostCallAllowances) {
      Host.emplace(U, Scenario{.CallAllowance = Allowance});
      Host->Host = &Attempt.emplace(*Host, Open);
      Evaluator(*Host).run(Function->Decl);
      if (!Host->Conds.isExhausted())
        break;
    }
    Machine &M = *Host;
    LaunchReader &Reader = *Attempt;
    if (M.Log.IsComplete) {
      SeenByCallers.insert_range(Reader.Entered);
    } else if (Reader.OwnSites.size() < Function->OwnLaunches) {
      Gaps.push_back(M.Gaps.front());
      Gaps.back().Loc = Function->Decl->getLocation();
    }

    SourceLocation UserCall =
        isUserCode(Function->Decl) ? SourceLocation() : userCallTo(*Function);
    for (Launch &L : Reader.Launches) {
      bool IsOpen =
          (!L.Kernel || !L.Source.Given.isExact()) && Height < MaxClimb;
      if (IsOpen) {
        Open.insert(Function);
        Climbed[Function] = Height;
      }
      L.Source.UserCall = UserCall;
      All.push_back({std::move(L), IsOpen ? Function : nullptr});
    }
  }

  std::vector<Launch> Launches;
  llvm::DenseSet<const FunctionInfo *> Launched;
  for (const Found &One : All)
    if (!SeenByCallers.contains(One.OpenIn))
      Launched.insert(One.What.Kernel);
  // An instantiation that no caller picks is judged as its launch is written.
  for (Found &One : All)
    if (!SeenByCallers.contains(One.OpenIn) ||
        (One.What.Kernel && !Launched.contains(One.What.Kernel)))
      Launches.push_back(std::move(One.What));
  return Launches;
}

} // namespace cuda_warp
