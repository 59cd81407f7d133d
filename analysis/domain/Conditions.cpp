#include "analysis/domain/Conditions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cuda_warp {

/// These bound the memory of a diagram, and the depth of recursion over it.
static constexpr unsigned MaxResults = 1'000'000, MaxHeight = 2'000;

Conditions::Conditions(unsigned Threads) {
  of(ThreadSet());
  of(ThreadSet::range(0, Threads));
}

Cond Conditions::of(const ThreadSet &Set) {
  auto [It, IsNew] = Leaves.try_emplace(Set, Nodes.size());
  if (IsNew) {
    Nodes.push_back({0, Cond(Sets.size()), 0, It->second, 0, 1});
    Sets.push_back(Set);
  }
  return It->second;
}

Cond Conditions::ask(const Question &New) {
  Questions.push_back(New);
  return node(Questions.size() - 1, Never, Always);
}

Cond Conditions::node(unsigned Asked, Cond No, Cond Yes) {
  if (No == Yes)
    return No;
  if (auto It = Inner.find({Asked, No, Yes}); It != Inner.end())
    return It->second;
  Cond Possible = either(Nodes[No].Possible, Nodes[Yes].Possible);
  uint16_t Height = std::max(Nodes[No].Height, Nodes[Yes].Height) + 1;
  uint16_t Paths = llvm::SaturatingAdd(Nodes[No].Paths, Nodes[Yes].Paths);
  Exhausted |= Height > MaxHeight;
  Nodes.push_back({Asked, No, Yes, Possible, Height, Paths});
  return Inner[{Asked, No, Yes}] = Nodes.size() - 1;
}

Cond Conditions::select(Cond If, Cond Then, Cond Else) {
  if (Then == If)
    Then = Always;
  if (Else == If)
    Else = Never;
  if (If == Always || Then == Else)
    return Then;
  if (If == Never)
    return Else;
  if (Then == Always && Else == Never)
    return If;
  if (auto It = Selected.find({If, Then, Else}); It != Selected.end())
    return It->second;
  Exhausted |= Selected.size() + Simplified.size() > MaxResults;
  if (Exhausted)
    return Never;

  unsigned Top =
      std::max({Nodes[If].Asked, Nodes[Then].Asked, Nodes[Else].Asked});
  auto Arm = [&](bool Answer) {
    return select(branch(If, Top, Answer), branch(Then, Top, Answer),
                  branch(Else, Top, Answer));
  };
  Cond Result = Top ? node(Top, Arm(false), Arm(true))
                    : of((possible(If) & possible(Then)) |
                         (possible(Else) - possible(If)));
  return Selected[{If, Then, Else}] = Result;
}

Cond Conditions::simplify(Cond A, Cond Care) {
  if (A == Never || A == Always || Care == Always || Care == Never || Exhausted)
    return A;
  if (A == Care)
    return Always;
  if (isKnown(A)) {
    if (!possible(A).intersects(possible(Care)))
      return Never;
    return possible(Care).isSubsetOf(possible(A)) ? Always : A;
  }
  if (auto It = Simplified.find({A, Care}); It != Simplified.end())
    return It->second;

  unsigned Top = std::max(Nodes[A].Asked, Nodes[Care].Asked);
  Cond No = branch(A, Top, false), Yes = branch(A, Top, true);
  Cond CareNo = branch(Care, Top, false), CareYes = branch(Care, Top, true);
  Cond Result;
  // The question drops out when one arm also serves the other's threads.
  if (both(No, CareNo) == both(Yes, CareNo))
    Result = simplify(Yes, either(CareNo, CareYes));
  else if (both(No, CareYes) == both(Yes, CareYes))
    Result = simplify(No, either(CareNo, CareYes));
  else
    Result = node(Top, simplify(No, CareNo), simplify(Yes, CareYes));
  return Simplified[{A, Care}] = Result;
}

Cond Conditions::assume(Cond A, unsigned Asked, Cond Answer) {
  Node N = Nodes[A];
  if (N.Asked < Asked || Exhausted)
    return A;
  if (N.Asked == Asked)
    return select(Answer, N.Yes, N.No);
  if (auto It = Assumed.find({A, Asked, Answer}); It != Assumed.end())
    return It->second;
  Exhausted |= Assumed.size() > MaxResults;
  Cond Result =
      node(N.Asked, assume(N.No, Asked, Answer), assume(N.Yes, Asked, Answer));
  return Assumed[{A, Asked, Answer}] = Result;
}

Conditions::Parts Conditions::partsOf(llvm::ArrayRef<Cond> Roots) const {
  Parts Found;
  llvm::SmallDenseSet<Cond, 16> Seen;
  llvm::SmallVector<Cond> Pending(Roots);
  while (!Pending.empty()) {
    Cond A = Pending.pop_back_val();
    if (!Seen.insert(A).second)
      continue;
    if (isKnown(A)) {
      Found.Leaves.push_back(A);
      continue;
    }
    Found.Questions.push_back(Nodes[A].Asked);
    Pending.append({Nodes[A].No, Nodes[A].Yes});
  }
  llvm::sort(Found.Questions, std::greater<>());
  Found.Questions.erase(llvm::unique(Found.Questions), Found.Questions.end());
  return Found;
}

} // namespace cuda_warp
