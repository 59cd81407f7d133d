#include "analysis/source/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cuda_warp {

void walk(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Visit(S))
      continue;
    if (const auto *Property = dyn_cast<PseudoObjectExpr>(S))
      Pending.push_back(Property->getSyntacticForm());
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      Pending.push_back(Lambda->getBody());
    else
      llvm::append_range(Pending, S->children());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const LambdaCapture &Capture : Lambda->captures())
        if (Lambda->isInitCapture(&Capture))
          Pending.push_back(cast<VarDecl>(Capture.getCapturedVar())->getInit());
  }
}

bool anyPartOf(const Stmt *Root, llvm::function_ref<bool(const Expr *)> Test) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) {
    Found = Found || (isa<Expr>(S) && Test(cast<Expr>(S)));
    return !Found;
  });
  return Found;
}

} // namespace cuda_warp
