#include "tools/unit/LateLookup.h"
#include "clang/AST/DeclContextInternals.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Collects what a body names that was not yet declared.
class LaterNames : public DynamicRecursiveASTVisitor {
public:
  explicit LaterNames(const FunctionDecl *Function)
      : Sources(Function->getASTContext().getSourceManager()),
        Place(Function->getLocation()) {
    // A member's body sees what its class declares further down.
    for (const DeclContext *Scope = Function->getLexicalParent();
         Scope->isRecord(); Scope = Scope->getLexicalParent())
      Place = cast<RecordDecl>(Scope)->getBraceRange().getEnd();
  }

  bool isLater(const NamedDecl *Found) const {
    // Clang declares a built-in function where it is first used.
    if (!Found || Found->isTemplateParameter() ||
        (Found->isImplicit() && isa<FunctionDecl>(Found)) ||
        !Found->getDeclContext()->getRedeclContext()->isFileContext())
      return false;
    const Decl *First = Found->getCanonicalDecl();
    return First->getLocation().isValid() && !First->isLocalExternDecl() &&
           Sources.isBeforeInTranslationUnit(Place, First->getLocation());
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    return note(Name->getFoundDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc Name) override {
    return note(Name.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Name) override {
    return note(Name.getDecl());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc Name) override {
    return note(Name.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Name) override {
    return note(Name.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

  /// A template's call is resolved later, so its candidates can be put right:
  /// each that came too late gives way to a repetition of another.
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Name) override {
    auto IsLater = [&](const NamedDecl *Found) { return isLater(Found); };
    auto Visible = llvm::find_if_not(Name->decls(), IsLater);
    for (auto Next = Name->decls_begin(); Next != Name->decls_end(); ++Next)
      if (Visible == Name->decls_end())
        note(*Next);
      else if (isLater(*Next))
        Next.setDecl(*Visible);
    return true;
  }

  llvm::SmallSetVector<NamedDecl *, 4> Used;

private:
  bool note(NamedDecl *Found) {
    if (auto *Function = dyn_cast_if_present<FunctionDecl>(Found);
        Function && Function->getPrimaryTemplate())
      Found = Function->getPrimaryTemplate();
    else if (auto *Variable =
                 dyn_cast_if_present<VarTemplateSpecializationDecl>(Found))
      Found = Variable->getSpecializedTemplate();
    if (isLater(Found))
      Used.insert(Found);
    return true;
  }

  const SourceManager &Sources;
  SourceLocation Place;
};

/// Keeps declarations from name lookup for as long as it lives.
class Hiding {
public:
  Hiding() = default;
  Hiding(const Hiding &) = delete;
  ~Hiding() {
    for (auto [Hidden, Kinds] : llvm::reverse(Names))
      Hidden->setKinds(Kinds);
    for (UsingDirectiveDecl *Directive : Directives)
      listOf(Directive).prependDeclNoReplace(Directive);
  }

  void hide(NamedDecl *Name) {
    for (Decl *Each : Name->redecls()) {
      Names.emplace_back(static_cast<Opened *>(Each),
                         Each->getIdentifierNamespace());
      Each->clearIdentifierNamespace();
    }
  }
  void hideDirective(UsingDirectiveDecl *Directive) {
    listOf(Directive).remove(Directive);
    Directives.push_back(Directive);
  }

private:
  /// Clang can clear the kinds of lookup that find a name, but not set them.
  struct Opened : Decl {
    void setKinds(unsigned Kinds) { IdentifierNamespace = Kinds; }
  };
  static StoredDeclsList &listOf(UsingDirectiveDecl *Directive) {
    DeclContext *Scope = Directive->getDeclContext()->getRedeclContext();
    return (
        *Scope->getPrimaryContext()->getLookupPtr())[Directive->getDeclName()];
  }

  SmallVector<std::pair<Opened *, unsigned>> Names;
  SmallVector<UsingDirectiveDecl *> Directives;
};

} // namespace

bool parseAsIfInPlace(FunctionDecl *Function,
                      llvm::function_ref<bool()> Parse) {
  constexpr unsigned MaxAttempts = 8;
  LaterNames Later(Function);
  Hiding Hidden;
  for (DeclContext *Scope = Function; Scope; Scope = Scope->getLookupParent())
    if (Scope->isFileContext())
      for (auto *Directive : llvm::to_vector(Scope->using_directives()))
        if (!Directive->isImplicit() && Later.isLater(Directive))
          Hidden.hideDirective(Directive);

  for (unsigned Attempt = 0; Attempt < MaxAttempts; ++Attempt) {
    // Each parse adds the parameters and the locals to the function.
    for (Decl *Local : llvm::to_vector(Function->decls()))
      Function->removeDecl(Local);
    if (!Parse())
      return false;
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (CXXCtorInitializer *Init : Constructor->inits())
        Later.TraverseConstructorInitializer(Init);
    Later.TraverseStmt(Function->getBody());
    if (Later.Used.empty())
      return true;
    for (NamedDecl *Name : Later.Used.takeVector())
      Hidden.hide(Name);
  }
  return false;
}

} // namespace cuda_warp
