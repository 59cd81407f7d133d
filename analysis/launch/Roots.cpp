#include "analysis/launch/Roots.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Walks declarations only, which is far cheaper than a RecursiveASTVisitor.
class RootFinder {
public:
  explicit RootFinder(const SourceManager &Sources) : Sources(Sources) {}

  void visit(const Decl *D) {
    if (isa<TranslationUnitDecl, LinkageSpecDecl, ExportDecl>(D))
      return visitMembers(cast<DeclContext>(D));
    if (!isa<NamespaceDecl, FunctionDecl, CXXRecordDecl, TemplateDecl,
             FriendDecl, VarDecl>(D))
      return;
    if (isInSystemHeader(D))
      return visitLibrary(D);
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(D)) {
      if (isUserCode(Namespace))
        visitMembers(Namespace);
      else
        visitLibrary(Namespace);
    } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      visitFunction(Function);
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
      if (Class->isThisDeclarationADefinition() && !Class->isDependentContext())
        visitMembers(Class);
    } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      if (const NamedDecl *Named = Friend->getFriendDecl())
        visit(Named);
    } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      if (const auto *Lambda = dyn_cast_if_present<LambdaExpr>(
              Variable->hasInit() ? Variable->getInit()->IgnoreImplicit()
                                  : nullptr))
        visitFunction(Lambda->getCallOperator());
      else if (Variable->hasInit() && !Variable->isTemplated() &&
               !(Variable->getType()->isArithmeticType() &&
                 Variable->hasConstantInitialization()))
        Found.Initializers.push_back(Variable->getInit());
    } else if (Seen.insert(D->getCanonicalDecl()).second) {
      visitTemplate(D);
    }
  }

  Roots Found;

private:
  void visitMembers(const DeclContext *Scope) {
    for (const Decl *Member : Scope->decls())
      if (!Member->isImplicit())
        visit(Member);
  }

  /// A JIT's unit is often nothing but an explicit instantiation of a library's
  /// launcher, which leaves no declaration of its own.
  void visitLibrary(const Decl *D) {
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(D)) {
      if (!Namespace->isStdNamespace() && !Namespace->isFromASTFile())
        for (const Decl *Member : Namespace->decls())
          visitLibrary(Member);
    } else if (const auto *Listed = dyn_cast<FunctionDecl>(D)) {
      // The scope lists the instances of precompiled templates by themselves.
      if (isUsersInstance(Listed))
        visitFunction(Listed);
    } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D);
               Function && Function->isThisDeclarationADefinition()) {
      for (const FunctionDecl *Instance : Function->specializations())
        if (isUsersInstance(Instance))
          visitFunction(Instance);
    } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D);
               Class && Class->isThisDeclarationADefinition()) {
      for (const ClassTemplateSpecializationDecl *Instance :
           Class->specializations())
        if (isUsersInstance(Instance))
          for (const CXXMethodDecl *Method : Instance->methods())
            visitFunction(Method);
    }
  }

  template <typename T> bool isUsersInstance(const T *Instance) const {
    return Instance->getTemplateSpecializationKind() ==
               TSK_ExplicitInstantiationDefinition &&
           !Sources.isInSystemHeader(Instance->getPointOfInstantiation());
  }

  void visitFunction(const FunctionDecl *Function) {
    bool IsForDeviceOnly = Function->hasAttr<CUDADeviceAttr>() &&
                           !Function->hasAttr<CUDAHostAttr>();
    bool IsDefined = Function->doesThisDeclarationHaveABody() ||
                     (Function->isTemplateInstantiation() &&
                      (Function->isInvalidDecl() || Function->isUsed()));
    if (IsDefined && !IsForDeviceOnly && !Function->isDependentContext())
      Found.Functions.push_back(Function);
  }

  void visitTemplate(const Decl *D) {
    if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
      for (const ClassTemplateSpecializationDecl *Instance :
           Class->specializations())
        if (Instance->getSpecializationKind() == TSK_ImplicitInstantiation)
          visit(Instance);
    } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
      size_t Before = Found.Functions.size();
      for (const FunctionDecl *Instance : Function->specializations())
        visitFunction(Instance);
      if (const FunctionDecl *Pattern =
              Function->getTemplatedDecl()->getDefinition();
          Pattern && Pattern->hasAttr<CUDAGlobalAttr>() &&
          Found.Functions.size() == Before && isUserCode(Pattern))
        Found.IdleTemplates.push_back(Pattern);
    }
  }

  const SourceManager &Sources;
  llvm::DenseSet<const Decl *> Seen;
};

} // namespace

Roots findRoots(ASTContext &Context) {
  RootFinder Finder(Context.getSourceManager());
  for (const Decl *Top : Context.getTraversalScope())
    Finder.visit(Top);
  return std::move(Finder.Found);
}

} // namespace cuda_warp
