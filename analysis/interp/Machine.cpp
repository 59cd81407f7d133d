#include "analysis/interp/Machine.h"

using namespace clang;

namespace cuda_warp {

const CallPath *Machine::pathOf(Frame &Call) {
  if (!Call.Path)
    Call.Path = U.Paths.get({Call.Caller ? pathOf(*Call.Caller) : nullptr,
                             Call.At, Call.Function, 0});
  return Call.Path;
}

Cond Machine::exited() {
  const Frame *Kernel = Top;
  while (Kernel->Caller)
    Kernel = Kernel->Caller;
  // Threads that returned are active again while they run destructors.
  return Conds.without(Conds.either(Exited, Kernel->jumpedTo(nullptr)), Active);
}

static void markRowDependence(const Guard *Guards) {
  for (const Guard *G = Guards; G && !G->GovernsRows; G = G->Outer)
    G->GovernsRows = true;
}

void Machine::record(const Operation &Op, const CallPath *Site,
                     ArrayRef<Value> Operands) {
  if (Active == Never || Setting.IsHost)
    return;
  Cond Returned = Never;
  for (const Frame *Call = Top; Call; Call = Call->Caller)
    Returned = Conds.either(Returned, Call->jumpedTo(nullptr));
  if (Op.Rule == Contract::OncePerObject && !Operands.empty() &&
      Operands[0].From & FromYZ)
    markRowDependence(Guards);
  T.Steps += 4 + Operands.size();
  Log.Events.push_back(
      {&Op, Site, Active, exited(), Returned, Guards, T.keep(Operands), Loop});
}

void Machine::mark(const Operation &Mark) {
  if (Setting.IsHost || Active == Never)
    return;
  if (!Log.Events.empty() && Log.Events.back().Op == &Mark &&
      Log.Events.back().Active == Active)
    return;
  Log.Events.push_back(
      {&Mark, nullptr, Active, Never, Never, Guards, {}, Loop});
}

void Machine::noteUse(const Value &Used, const Stmt *At) {
  if (Used.From & FromYZ)
    markRowDependence(Guards);
  if (Used.Undefined &&
      Used.Undefined->Threads.intersects(Conds.possible(Active)))
    record(UndefinedUse, siteAt(At), Used);
}

void Machine::pushGuard(Guard New) {
  New.Outer = Guards;
  New.Depth = Guards ? Guards->Depth + 1 : 1;
  Guards = T.make(New);
}

Cond Machine::enterGuard(const Expr *Condition, const Value &Holds, bool Side) {
  Cond Passes = T.isNonZero(Holds.T), Before = Active;
  if (Setting.Opened && Setting.Opened->Condition == Condition)
    Passes = Setting.Opened->IsNegated ? Never : Always;
  Active = Side ? Conds.both(Before, Passes) : Conds.without(Before, Passes);
  if (!(Holds.From & FromThread) || Before == Never)
    return Conds.without(Before, Active);

  Guard New{nullptr,      0,      Condition, !Side, Holds.From, Holds.Test,
            pathOf(*Top), Before, Active};
  pushGuard(New);
  IndexTests += Conds.isKnown(Passes);
  if (Side)
    Log.Passing[Condition] |= Conds.possible(Active);
  auto IsSame = [&](const Guard &Other) {
    return Other.Condition == Condition && Other.IsNegated == New.IsNegated;
  };
  if (Active == Never && Conds.isKnown(Conds.simplify(Passes, Before)) &&
      Log.Refusals.size() < 256 && llvm::none_of(Log.Refusals, IsSame))
    Log.Refusals.push_back(New);
  return Conds.without(Before, Active);
}

const Term *Machine::linearIndex(IndexForm Form) {
  const Term *&Index = LinearIndices[size_t(Form)];
  if (!Index)
    Index = T.perThread([&](unsigned Id) {
      unsigned Forms[] = {
          Id,      Id / WarpSize, Id % WarpSize,     Id / WarpgroupSize,
          Id == 0, Id < WarpSize, Id % WarpSize == 0};
      return Forms[size_t(Form)];
    });
  return Index;
}

} // namespace cuda_warp
