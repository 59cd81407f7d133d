#include "analysis/fix/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_warp {

bool isVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return isa<MemberExpr>(E) || (Variable && Variable->hasLocalStorage());
}

static bool names(const Stmt *S, const VarDecl *Variable) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return Name && Name->getDecl() == Variable;
}

/// Walks the body, and a constructor's initialisers, around \p Variable.
static void walkScopeOf(const VarDecl *Variable,
                        llvm::function_ref<bool(const Stmt *)> Visit) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (const auto *Constructor =
          dyn_cast_if_present<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      walk(Init->getInit(), Visit);
  if (Function)
    walk(Function->getBody(), Visit);
}

bool isReassigned(const VarDecl *Variable) {
  if (Variable->getType().getNonReferenceType().isConstQualified())
    return false;
  bool MayBeWritten = false;
  walkScopeOf(Variable, [&](const Stmt *S) {
    MayBeWritten |= names(S, Variable);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    return !Cast || !names(Cast->getSubExpr()->IgnoreParens(), Variable);
  });
  return MayBeWritten;
}

bool isOnlyUsedIn(const VarDecl *Variable,
                  const llvm::DenseSet<const Expr *> &Allowed) {
  llvm::SmallSetVector<const VarDecl *, 4> Pending;
  Pending.insert(Variable);
  bool HasOtherUse = false;
  for (size_t Next = 0; Next < Pending.size() && !HasOtherUse; ++Next) {
    const VarDecl *Current = Pending[Next];
    walkScopeOf(Current, [&](const Stmt *S) {
      HasOtherUse |= names(S, Current);
      const auto *Declarations = dyn_cast<DeclStmt>(S);
      if (!Declarations)
        return !isa<Expr>(S) || !Allowed.contains(cast<Expr>(S));
      bool AreAllCopies = true;
      for (const Decl *D : Declarations->decls()) {
        const auto *Derived = dyn_cast<VarDecl>(D);
        if (!Derived || !anyPartOf(Derived->getInit(), [&](const Expr *Part) {
              return names(Part, Current);
            }))
          continue;
        if (Derived->getType()->isIntegralOrEnumerationType())
          Pending.insert(Derived);
        else
          AreAllCopies = false;
      }
      return !AreAllCopies;
    });
  }
  return !HasOtherUse;
}

bool isOnlyCalledIn(const FunctionInfo &Helper, const CallGraph &Graph,
                    const llvm::DenseSet<const Expr *> &Allowed) {
  // Other units may call a function in a header.
  SourceLocation Place = Helper.Decl->getLocation();
  if (!Helper.Decl->getASTContext().getSourceManager().isWrittenInMainFile(
          Place))
    return false;
  bool HasOtherUse = false;
  for (const FunctionInfo &Instance : Graph.functions()) {
    if (Instance.Decl->getLocation() != Place)
      continue;
    for (const FunctionInfo *Caller : Instance.Callers) {
      HasOtherUse |= isa<CXXConstructorDecl>(Caller->Decl);
      walk(Caller->Body, [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        const auto *Member = dyn_cast<MemberExpr>(S);
        HasOtherUse |=
            (Name && declaresSameEntity(Name->getDecl(), Instance.Decl)) ||
            (Member &&
             declaresSameEntity(Member->getMemberDecl(), Instance.Decl));
        return !isa<Expr>(S) || !Allowed.contains(cast<Expr>(S));
      });
    }
  }
  return !HasOtherUse;
}

const Expr *argumentFor(const ParmVarDecl *Parameter, const CallPath *Frame) {
  unsigned Index = Parameter->getFunctionScopeIndex();
  const Expr *Argument = nullptr;
  if (const auto *Call = dyn_cast_if_present<CallExpr>(Frame->At)) {
    Index +=
        isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Frame->Callee);
    Argument = Index < Call->getNumArgs() ? Call->getArg(Index) : nullptr;
  } else if (const auto *Made =
                 dyn_cast_if_present<CXXConstructExpr>(Frame->At)) {
    Argument = Index < Made->getNumArgs() ? Made->getArg(Index) : nullptr;
  }
  return isa_and_present<CXXDefaultArgExpr>(Argument) ? nullptr : Argument;
}

} // namespace cuda_warp
