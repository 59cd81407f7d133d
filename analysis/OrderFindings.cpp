#include "analysis/OrderFindings.h"
#include "analysis/kernel/AssumedBlock.h"
#include "analysis/kernel/Places.h"
#include "analysis/pipeline/Deadlocks.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cuda_warp {

/// Whether the threads of \p Known do not meet as their author meant.
static bool upsetsOrder(const Violation *Known) {
  return Known->Check == CheckKind::Linear ||
         Known->What.Kind == FaultKind::ArrivalCount ||
         Known->What.Kind == FaultKind::BarrierCount;
}

void OrderFindings::note(const Launch &L, OrderResult &Played,
                         bool IsExplained) {
  Played.Record.MangledName =
      ASTNameGenerator(U.Context).getName(L.Kernel->Decl);
  Result.Orders.push_back(Played.Record);
  if (Played.Found && !IsExplained &&
      (!isUserCode(L.Kernel->Decl) ||
       FaultyKernels.insert({Played.Record.Loc, Played.Record.IsAboutRaces})
           .second))
    Findings.add(*Played.Found);
}

const Violation *OrderFindings::blameCount(const Launch &L, Run &Walk,
                                           const Finding &Hang,
                                           const CallPath *Supplier) {
  const BlockedWait &Wait = Hang.Hang->Waits[0];
  std::optional<Violation> Fault = countInThreads(Wait, Supplier, Walk);
  if (!Fault)
    return nullptr;
  Finding Renamed = describeViolation(*Fault, L, Hang.Shape);
  Renamed.Related = Wait.Init;
  Renamed.Context = Hang.Context;
  Findings.add(std::move(Renamed));
  return &Miscounts.emplace_back(std::move(*Fault));
}

/// A block that was only assumed must not be why a kernel is faulty.
void OrderFindings::doubtBlock(std::optional<OrderResult> &Played,
                               const Launch &L, const Run &Walk,
                               ArrayRef<BlockShape> OtherBlocks) {
  auto IsCorrectIn = [&](BlockShape Shape) {
    Launch Other = L;
    Other.Source.Given = {Shape.X, Shape.Y, Shape.Z};
    Run OtherWalk(U, Other, {.Shape = Shape});
    if (!reachesAllOf(OtherWalk, Walk))
      return false;
    std::optional<OrderResult> Again = Order.check(Other, OtherWalk);
    if (Played->Record.IsAboutRaces)
      Again =
          Order.checkHazards(Other, OtherWalk, Again, /*HasOtherFault=*/false);
    return Again && Again->Record.Status == OrderStatus::Checked;
  };
  if (!Played || !Played->Found || llvm::none_of(OtherBlocks, IsCorrectIn))
    return;
  Played = OrderResult{Played->Record};
  Played->Record.Status = OrderStatus::Undecided;
  Played->Record.Reason = OrderDoubt::ShapeUnknown;
}

/// Where the block is a run-time value, the stand-ins are part of the witness.
/// The first that is free of races settles it, and a race has to show in all.
std::optional<OrderResult>
OrderFindings::checkHazardsInAnyBlock(const Launch &L) {
  std::optional<OrderResult> First;
  unsigned Faults = 0;
  for (BlockShape Shape : standInShapesOf(L)) {
    Launch Sized = L;
    Sized.Source.Given = {Shape.X, Shape.Y, Shape.Z};
    Sized.Known = argumentsOf(L, Shape);
    Sized.IsOnlyDeclared = true;
    Run Walk(U, Sized, {.Shape = Shape});
    std::optional<OrderResult> Played =
        Order.checkHazards(Sized, Walk, std::nullopt, /*HasOtherFault=*/false);
    if (Played->Record.Status == OrderStatus::Checked)
      return Played;
    // A block that is too large for the arrays is not one that is launched.
    if (Played->Record.Reason == OrderDoubt::AccessOutOfBounds &&
        !Played->Found)
      continue;
    if (!Played->Found || Played->Found->Check != CheckKind::Race)
      return First || Played->Found ? std::nullopt : Played;
    if (!Faults++)
      First = std::move(Played);
  }
  if (Faults < 2)
    return std::nullopt;
  First->Found->Source = L.Source;
  First->Found->Repair.reset();
  return First;
}

llvm::DenseMap<const CallPath *, bool>
OrderFindings::check(const Launch &L, Run &Walk,
                     SmallVectorImpl<const Violation *> &Reported,
                     ArrayRef<BlockShape> OtherBlocks) {
  std::optional<OrderResult> Hangs = Order.check(L, Walk);
  doubtBlock(Hangs, L, Walk, OtherBlocks);
  const Deadlock *Hang = Hangs && Hangs->Found ? &*Hangs->Found->Hang : nullptr;
  if (Hang && Hangs->Involved.size() > 1 &&
      llvm::none_of(Reported, upsetsOrder))
    if (const Violation *Count =
            blameCount(L, Walk, *Hangs->Found, Hangs->Involved[1]))
      Reported.push_back(Count);
  bool IsUpset = llvm::any_of(Reported, upsetsOrder);
  bool HasOtherFault = IsUpset ||
                       (Hang && !Hang->Laggards && !Hang->NeedsFastCopies) ||
                       llvm::any_of(Reported, [](const Violation *Known) {
                         return Known->Check != CheckKind::Participation;
                       });
  std::optional<OrderResult> Hazards =
      Order.checkHazards(L, Walk, Hangs, HasOtherFault);
  doubtBlock(Hazards, L, Walk, OtherBlocks);
  if (Hazards && !Hazards->Record.Shape &&
      Hazards->Record.Status == OrderStatus::Undecided &&
      llvm::is_contained({OrderDoubt::ShapeUnknown, OrderDoubt::NoWitness},
                         Hazards->Record.Reason))
    if (std::optional<OrderResult> Sized = checkHazardsInAnyBlock(L))
      Hazards = std::move(Sized);
  if (Hangs)
    note(L, *Hangs,
         IsUpset || llvm::any_of(Reported, [&](const Violation *Known) {
           return llvm::is_contained(Hangs->Involved, Known->Site);
         }));
  if (Hazards && Hazards->Found && Hazards->Found->Repair)
    Hazards->Found->Repair->IsCertain = !HasOtherLaunches;
  if (Hazards)
    note(L, *Hazards,
         Hazards->Found && llvm::any_of(Reported, [&](const Violation *Known) {
           const Hazard &What = Hazards->Found->Misuse->What;
           return What.At.Site == Known->Site ||
                  (What.Earlier && What.Earlier->Site == Known->Site);
         }));
  return Hangs && Hangs->Record.Status == OrderStatus::Checked
             ? std::move(Hangs->Played)
             : llvm::DenseMap<const CallPath *, bool>();
}

} // namespace cuda_warp
