#include "analysis/kernel/Blame.h"
#include "analysis/domain/Classes.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Decl.h"

using namespace llvm;

namespace cuda_warp {

/// Guards further out than this many are not looked at.
static constexpr unsigned MaxGuards = 64;

CheckKind ownerOf(Contract Rule, FaultKind Kind) {
  switch (Rule) {
  case Contract::MaskedLanes:
    return CheckKind::Mask;
  case Contract::BlockBarrier:
  case Contract::NamedBarrier:
  case Contract::ClusterBarrier:
  case Contract::WholeTiles:
  case Contract::Arrival:
    return CheckKind::Barrier;
  case Contract::DeclaredBlock:
    if (Kind == FaultKind::StatedShapeDiffers)
      return CheckKind::Bounds;
    return Kind == FaultKind::PartialPrimitive ? CheckKind::Participation
                                               : CheckKind::Linear;
  case Contract::OneValuePerSlot:
    return CheckKind::Linear;
  default:
    return CheckKind::Participation;
  }
}

bool isAboutThreads(FaultKind Kind) {
  return is_contained({FaultKind::WrongThreads, FaultKind::MaskedLanesAbsent,
                       FaultKind::PartialBarrier, FaultKind::SplitBarrier,
                       FaultKind::ArrivalCount, FaultKind::PartialPrimitive},
                      Kind);
}

GuardList selectingGuardsOf(const Event &E, Terms &T) {
  GuardList Found;
  for (const Guard *G = E.Guards; G && E.Guards->Depth - G->Depth < MaxGuards;
       G = G->Outer) {
    // A test that all its threads answer alike decides when, and not who. A
    // switch leaves nobody before its first case.
    Partition Answers = T.classesOf(T.Conds.simplify(G->After, G->Before));
    if (G->After == Never || !agree(T.Conds.possible(G->Before), Answers))
      Found.push_back(G);
  }
  return Found;
}

GuardList mainGuardAmong(const GuardList &Selecting, Terms &T) {
  // One that is sure to turn threads away says more than a test of data.
  auto IsSure = [&](const Guard *G) {
    return T.Conds.possible(G->Before) != T.Conds.possible(G->After) ||
           any_of(
               T.Conds.partsOf(T.Conds.simplify(G->After, G->Before)).Questions,
               [&](unsigned Asked) {
                 return is_contained({Question::Election, Question::OneClass},
                                     T.Conds.question(Asked).Kind);
               });
  };
  const auto *Main =
      std::ranges::max_element(Selecting, {}, [&](const Guard *G) {
        return std::pair(isUserCode(G->Frame->Callee), IsSure(G));
      });
  return Main == Selecting.end() ? GuardList() : GuardList{*Main};
}

/// A bounds check against a run-time size is none of the author's ways to pick
/// threads, so it only counts when nothing else does.
GuardList misreadGuardsOf(const Event &E) {
  GuardList Picking, Bounding;
  for (const Guard *G = E.Guards; G; G = G->Outer)
    if (G->From & Misread)
      (G->From & Picked ? Picking : Bounding).push_back(G);
  GuardList &Found = Picking.empty() ? Bounding : Picking;
  std::ranges::reverse(Found);
  // The test that chose a role says more than the `else`s before it.
  if (auto *Chosen = llvm::find_if_not(Found, std::mem_fn(&Guard::IsNegated));
      Chosen != Found.end())
    std::rotate(Found.begin(), Chosen, Chosen + 1);
  return Found;
}

} // namespace cuda_warp
