// The other places where a change can bring a fault about: the conditions
// around its instruction, and where those and its mask get their values.

#ifndef CUDA_WARP_ANALYSIS_KERNEL_CAUSES_H
#define CUDA_WARP_ANALYSIS_KERNEL_CAUSES_H

#include "analysis/kernel/Places.h"
#include "clang/AST/ParentMap.h"

namespace cuda_warp {

class Causes {
public:
  /// Fills in the mask's definitions and the context.
  void addTo(Finding &Found, const Violation &Cause);

private:
  /// What is read off one function's body, once.
  struct Body {
    explicit Body(const clang::FunctionDecl *Function);

    clang::ParentMap Parents;
    llvm::DenseMap<const clang::ValueDecl *,
                   llvm::SmallVector<const clang::Expr *, 1>>
        Assigned;
    llvm::SmallVector<const clang::Expr *, 1> Returned;
  };
  using Ranges = std::vector<clang::SourceRange>;

  const Body &bodyOf(const clang::FunctionDecl *Function) {
    return Bodies.try_emplace(Function, Function).first->second;
  }
  void addDefinitions(const clang::Expr *Use, const CallPath *Frame,
                      Ranges &Into);
  void addConditionsAround(const CallPath *Step, Ranges &Into);

  std::map<const clang::FunctionDecl *, Body> Bodies;
};

} // namespace cuda_warp

#endif
