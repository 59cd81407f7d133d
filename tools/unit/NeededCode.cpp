#include "tools/unit/NeededCode.h"
#include "analysis/launch/Roots.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {
namespace {

class Reach {
public:
  /// In the order of their discovery.
  llvm::SetVector<const ValueDecl *> Needed;

  void need(const ValueDecl *Name) {
    const auto *Variable = dyn_cast_if_present<VarDecl>(Name);
    if (Variable ? Variable->hasGlobalStorage()
                 : isa_and_present<FunctionDecl>(Name))
      Needed.insert(cast<ValueDecl>(Name->getCanonicalDecl()));
  }

  void readDefinition(const ValueDecl *Name) {
    if (const auto *Variable = dyn_cast<VarDecl>(Name))
      return read(Variable->getAnyInitializer());
    const FunctionDecl *Definition = nullptr;
    read(cast<FunctionDecl>(Name)->getBody(Definition));
    if (const auto *Constructor =
            dyn_cast_if_present<CXXConstructorDecl>(Definition)) {
      for (const CXXCtorInitializer *Init : Constructor->inits())
        read(Init->getInit());
      if (Constructor->getParent()->isDynamicClass())
        for (const CXXMethodDecl *Method : Constructor->getParent()->methods())
          need(Method->isVirtual() ? Method : nullptr);
    } else if (const auto *Destructor =
                   dyn_cast_if_present<CXXDestructorDecl>(Definition)) {
      for (const FieldDecl *Field : Destructor->getParent()->fields())
        needDestructor(Field->getType());
      for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
        needDestructor(Base.getType());
    }
  }

  void read(const Stmt *Root) {
    for (Pending = {Root}; !Pending.empty();)
      if (const Stmt *Next = Pending.pop_back_val())
        visit(Next);
  }

private:
  void needDestructor(QualType Type) {
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr
                      : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
      need(Class->getDestructor());
  }

  void visit(const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      need(Name->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      need(Member->getMemberDecl());
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      need(Construct->getConstructor());
    } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
      need(Inherited->getConstructor());
    } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S)) {
      needDestructor(Temporary->getType());
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(S)) {
      needDestructor(Delete->getDestroyedType());
    } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S)) {
      Pending.push_back(Argument->getExpr());
    } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S)) {
      Pending.push_back(Default->getExpr());
    } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
      Pending.push_back(List->getArrayFiller());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      need(Lambda->isGenericLambda() ? nullptr : Lambda->getCallOperator());
      return llvm::append_range(Pending, Lambda->capture_inits());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          readLocal(Variable);
    }
    llvm::append_range(Pending, S->children());
  }

  void readLocal(const VarDecl *Variable) {
    needDestructor(Variable->getType());
    if (const auto *Parts = dyn_cast<DecompositionDecl>(Variable))
      for (const BindingDecl *Part : Parts->flat_bindings())
        if (const VarDecl *Holder = Part->getHoldingVar())
          Pending.push_back(Holder->getInit());
  }

  SmallVector<const Stmt *, 64> Pending;
};

} // namespace

void forEachNeeded(ASTContext &Context,
                   llvm::function_ref<void(ValueDecl *)> Define) {
  Reach From;
  // A library can instantiate the user's templates, which are then roots too.
  for (size_t Done = 0;;) {
    Roots Found = findRoots(Context);
    for (const FunctionDecl *Root : Found.Functions)
      From.need(Root);
    for (const Expr *Init : Found.Initializers)
      From.read(Init);
    if (Done == From.Needed.size())
      return;
    for (; Done < From.Needed.size(); ++Done) {
      Define(const_cast<ValueDecl *>(From.Needed[Done]));
      From.readDefinition(From.Needed[Done]);
    }
  }
}

} // namespace cuda_warp
