#include "analysis/fix/Uses.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {

bool isVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return isa<MemberExpr>(E) || (Variable && Variable->hasLocalStorage());
}

/// Walks the body, and a constructor's initialisers.
static void walkAllOf(const FunctionDecl *Function,
                      llvm::function_ref<bool(const Stmt *)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      walk(Init->getInit(), Visit);
  walk(Function->getBody(), Visit);
}

static const Decl *namedBy(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl()->getCanonicalDecl();
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member ? Member->getMemberDecl()->getCanonicalDecl() : nullptr;
}

void Uses::read(const FunctionDecl *Function) {
  if (!Function || !Read.insert(Function).second)
    return;
  walkAllOf(Function, [&](const Stmt *S) {
    if (const Decl *Named = namedBy(S))
      Reassigned.insert(Named);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    return !Cast || !isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens());
  });

  llvm::DenseMap<const Stmt *, const VarDecl *> Initialized;
  walkAllOf(Function, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls())
        if (const auto *Copy = dyn_cast<VarDecl>(D);
            Copy && Copy->getType()->isIntegralOrEnumerationType())
          walk(Copy->getInit(),
               [&](const Stmt *Part) { return Initialized[Part] = Copy; });
    const Decl *Named = namedBy(S);
    if (const VarDecl *Copy =
            isa_and_present<VarDecl>(Named) ? Initialized.lookup(S) : nullptr)
      Copies[Named].push_back(Copy);
    else if (Named)
      UsedElsewhere.insert(Named);
    return !isa<Expr>(S) || !Allowed.contains(cast<Expr>(S));
  });
}

bool Uses::isReassigned(const VarDecl *Variable) {
  read(dyn_cast<FunctionDecl>(Variable->getDeclContext()));
  return !Variable->getType().getNonReferenceType().isConstQualified() &&
         Reassigned.contains(Variable);
}

bool Uses::isOnlyUsedInAllowed(const VarDecl *Variable) {
  read(dyn_cast<FunctionDecl>(Variable->getDeclContext()));
  auto [Answer, IsNew] = Answers.try_emplace(Variable, true);
  llvm::SmallSetVector<const VarDecl *, 4> Pending;
  Pending.insert(Variable);
  for (size_t Next = 0; IsNew && Next < Pending.size() && Answer->second;
       ++Next) {
    Answer->second = !UsedElsewhere.contains(Pending[Next]);
    Pending.insert_range(Copies.lookup(Pending[Next]));
  }
  return Answer->second;
}

bool Uses::isOnlyCalledInAllowed(const FunctionInfo &Helper,
                                 const CallGraph &Graph) {
  // Other units may call a function in a header.
  SourceLocation Place = Helper.Decl->getLocation();
  auto [Answer, IsNew] = Answers.try_emplace(
      &Helper,
      Helper.Decl->getASTContext().getSourceManager().isWrittenInMainFile(
          Place));
  if (!IsNew)
    return Answer->second;
  for (const FunctionInfo &Instance : Graph.functions()) {
    if (!Answer->second || Instance.Decl->getLocation() != Place)
      continue;
    for (const FunctionInfo *Caller : Instance.Callers)
      read(Caller->Decl);
    Answer->second = !UsedElsewhere.contains(Instance.Decl->getCanonicalDecl());
  }
  return Answer->second;
}

} // namespace cuda_warp
