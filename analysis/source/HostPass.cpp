#include "analysis/source/HostPass.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace cuda_warp {

/// Ends its traversal at the first difference.
class DifferenceFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit DifferenceFinder(HostPass &Pass) : Pass(Pass) {}

  bool VisitIntegerLiteral(const IntegerLiteral *E) override {
    return !Pass.Conditionals.cover(E->getLocation());
  }
  bool VisitCXXBoolLiteralExpr(const CXXBoolLiteralExpr *E) override {
    return !Pass.Conditionals.cover(E->getLocation());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const auto *Function = dyn_cast<FunctionDecl>(E->getDecl());
    const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
    // The evaluator follows the other functions and locals itself.
    bool IsFollowed = Function ? !Function->isConstexpr()
                               : Variable && Variable->hasLocalStorage() &&
                                     !Variable->getType().isConstQualified();
    return IsFollowed || (!Pass.Conditionals.cover(E->getLocation()) &&
                          !Pass.differs(E->getDecl()));
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return !isa<VarDecl, EnumConstantDecl>(E->getMemberDecl()) ||
           !Pass.differs(E->getMemberDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Name) override {
    return !Pass.differs(Name.getDecl());
  }

private:
  HostPass &Pass;
};

bool HostPass::isUsers(const Decl *D) {
  auto [Entry, IsNew] = Users.try_emplace(D);
  return IsNew ? Entry->second = isUserCode(D) : Entry->second;
}

bool HostPass::rewrites(const Decl *D) {
  if (!isUsers(D))
    return false;
  CharSourceRange Text = Sources.getExpansionRange(D->getSourceRange());
  if (Text.isInvalid())
    return false;
  auto [File, Begin] = Sources.getDecomposedLoc(Text.getBegin());
  unsigned End = Sources.getFileOffset(Text.getEnd());
  return llvm::any_of(Conditionals.in(File), [&](const Conditional &Group) {
    return Group.Begin <= End && Begin < Group.End;
  });
}

bool HostPass::differs(const Decl *D) {
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && Variable->getInitializingDeclaration())
    D = Variable->getInitializingDeclaration();
  else if (const auto *Function = dyn_cast<FunctionDecl>(D);
           Function && Function->getDefinition())
    D = Function->getDefinition();
  // An enumerator counts on from those before it.
  else if (isa<EnumConstantDecl>(D))
    D = cast<Decl>(D->getDeclContext());
  if (!isUsers(D))
    return false;
  if (auto [Entry, IsNew] = Differing.try_emplace(D); !IsNew)
    return Entry->second;
  bool Differs = rewrites(D) || !DifferenceFinder(*this).TraverseDecl(D);
  return Differing[D] = Differs;
}

bool HostPass::namesDifference(const Stmt *S) {
  return !DifferenceFinder(*this).TraverseStmt(S);
}

bool HostPass::differs(const Expr *Leaf, const FunctionDecl *Function) {
  const auto *Name = dyn_cast<DeclRefExpr>(Leaf);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!isUsers(Function))
    return Name && !(Variable && Variable->hasLocalStorage()) &&
           differs(Name->getDecl());
  if (auto Found = Differing.find(Leaf); Found != Differing.end())
    return Found->second;

  // The evaluator has walked the initialiser of any other local.
  bool IsLocal = Variable && Variable->hasLocalStorage();
  bool Differs = (!IsLocal || Variable->isUsableInConstantExpressions(
                                  Function->getASTContext())) &&
                 namesDifference(Leaf);
  if (IsLocal && !Differs) {
    auto [File, Use] = Sources.getDecomposedExpansionLoc(Name->getLocation());
    unsigned Declared =
        Sources.getDecomposedExpansionLoc(Variable->getLocation()).second;
    Differs =
        llvm::any_of(Conditionals.in(File), [&](const Conditional &Group) {
          return Group.Begin < Use && Declared < Group.End &&
                 Group.Words.contains(Variable->getName());
        });
  }
  return Differing[Leaf] = Differs;
}

} // namespace cuda_warp
