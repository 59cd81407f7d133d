// Collects what one body or expression does itself, and what it calls.

#ifndef CUDA_WARP_ANALYSIS_INTERP_BODYSCANNER_H
#define CUDA_WARP_ANALYSIS_INTERP_BODYSCANNER_H

#include "analysis/interp/CallGraph.h"

namespace cuda_warp {

class BodyScanner {
public:
  BodyScanner(CallGraph &Graph, FunctionInfo &Info)
      : Graph(Graph), Info(Info) {}

  void scanFunction();
  /// Here a write to a local counts too.
  void scanPart(const clang::Stmt *Part);

private:
  void drain();
  void visit(const clang::Stmt *S);
  bool visitCall(const clang::CallExpr *Call);
  void visitName(const clang::ValueDecl *Name, bool MayWrite);
  void visitAsm(const clang::GCCAsmStmt *Asm);
  void noteWrite(const clang::Expr *Target);
  FunctionInfo *call(const clang::FunctionDecl *Callee);
  void push(const clang::Stmt *S) {
    if (S)
      Pending.push_back(S);
  }

  CallGraph &Graph;
  FunctionInfo &Info;
  llvm::SmallVector<const clang::Stmt *, 64> Pending;
  llvm::SmallDenseSet<const void *, 16> Seen;
  bool LocalsAreVisible = false;
};

} // namespace cuda_warp

#endif
