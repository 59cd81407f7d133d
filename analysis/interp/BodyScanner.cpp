#include "analysis/interp/BodyScanner.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cuda_warp {

void BodyScanner::scanFunction() {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Info.Decl)) {
    for (const CXXCtorInitializer *Init : Constructor->inits())
      push(Init->getInit());
    if (Constructor->getParent()->isDynamicClass())
      for (const CXXMethodDecl *Method : Constructor->getParent()->methods())
        if (Method->isVirtual() && Method->hasBody())
          Graph.AddressTaken.insert(call(Method));
  } else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Info.Decl)) {
    for (const FieldDecl *Field : Destructor->getParent()->fields())
      call(destructorOf(Field->getType()));
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      call(destructorOf(Base.getType()));
  }
  push(Info.Body);
  drain();
}

void BodyScanner::scanPart(const Stmt *Part) {
  LocalsAreVisible = true;
  push(Part);
  drain();
}

/// A worklist, because an expression can be deeper than the stack.
void BodyScanner::drain() {
  while (!Pending.empty())
    visit(Pending.pop_back_val());
}

FunctionInfo *BodyScanner::call(const FunctionDecl *Callee) {
  if (!Callee)
    return nullptr;
  FunctionInfo &Target = Graph.node(Callee);
  if (Seen.insert(&Target).second)
    Info.Callees.push_back(&Target);
  return &Target;
}

/// The variable that \p E is, or is a member or an element of.
static const DeclRefExpr *variableBehind(const Expr *E, bool ThroughArrays) {
  while (true) {
    E = E->IgnoreParens();
    if (const auto *Member = dyn_cast<MemberExpr>(E);
        Member && !Member->isArrow() &&
        !Member->getMemberDecl()->getType()->isReferenceType())
      E = Member->getBase();
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
             ThroughArrays && Element &&
             Element->getBase()
                 ->IgnoreParenImpCasts()
                 ->getType()
                 ->isArrayType())
      E = Element->getBase()->IgnoreParenImpCasts();
    else
      return dyn_cast<DeclRefExpr>(E);
  }
}

void BodyScanner::noteWrite(const Expr *Target) {
  const DeclRefExpr *Name = variableBehind(Target, /*ThroughArrays=*/true);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (LocalsAreVisible || !Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isReferenceType() || isSharedVariable(Variable) ||
      Name->refersToEnclosingVariableOrCapture())
    Info.Effects |= Writes;
}

void BodyScanner::visitName(const ValueDecl *Name, bool MayWrite) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Name)) {
    // A kernel runs apart from the code that names it.
    if (Function->hasAttr<CUDAGlobalAttr>())
      Graph.node(Function);
    else
      Graph.AddressTaken.insert(call(Function));
    return;
  }
  const auto *Variable = dyn_cast<VarDecl>(Name);
  if (!Variable)
    return;
  if (isSharedVariable(Variable))
    Info.Effects |= NamesShared;
  if (Variable->hasLocalStorage())
    return;
  if (MayWrite)
    Graph.WrittenGlobals.insert(Variable->getCanonicalDecl());
  if (Variable->getType()
          ->getBaseElementTypeUnsafe()
          ->isFunctionPointerType() &&
      Seen.insert(Variable).second)
    push(Variable->getAnyInitializer());
}

void BodyScanner::visitAsm(const GCCAsmStmt *Asm) {
  for (const Expr *Output : Asm->outputs())
    noteWrite(Output);
  Info.absorb(Graph.Known.footprintOf(Asm));
}

/// Returns whether it has pushed the call's operands itself.
bool BodyScanner::visitCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call)) {
    ++Info.OwnLaunches;
    push(Launch->getConfig());
    return false;
  }
  if (!Callee) {
    if (!isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
      Info.Effects |= CallsIndirectly | Writes | Varies;
    return false;
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual())
    Info.Effects |= CallsIndirectly | Writes | Varies;
  const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
  if (Method && Method->isTrivial() && isa<CXXOperatorCallExpr>(Call)) {
    noteWrite(Call->getArg(0));
  } else {
    FunctionInfo &Target = *call(Callee);
    Info.OwnLaunches += Target.Model && Target.Model->Does.Effects & Launches;
    if (isa<DeclRefExpr>(Name) && Callee->isTemplateInstantiation() &&
        Info.Decl && Graph.OnHost.differs(Name, Info.Decl))
      Target.HasOtherArgumentsOnHost = true;
  }
  if (!isa<DeclRefExpr>(Name))
    push(Name);
  for (const Expr *Argument : Call->arguments())
    push(Argument);
  return true;
}

static bool dropsConst(const ExplicitCastExpr *Cast) {
  const Expr *Operand = Cast->getSubExprAsWritten();
  QualType To = Cast->getTypeAsWritten()->getPointeeType();
  QualType From = Cast->isGLValue() || Operand->getType()->isArrayType()
                      ? Operand->getType()
                      : Operand->getType()->getPointeeType();
  return !To.isNull() && !From.isNull() && From.isConstQualified() &&
         !To.isConstQualified();
}

void BodyScanner::visit(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S)) {
    bool IsLoad = Cast->getCastKind() == CK_LValueToRValue;
    if (IsLoad && Cast->getSubExpr()->getType().isVolatileQualified())
      Info.Effects |= Varies;
    const DeclRefExpr *Name = nullptr;
    if (IsLoad || (Cast->isGLValue() && Cast->getType().isConstQualified()))
      Name = variableBehind(Cast->getSubExpr(), /*ThroughArrays=*/false);
    return Name ? visitName(Name->getDecl(), false) : push(Cast->getSubExpr());
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return visitName(Name->getDecl(), true);
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr,
          SubstNonTypeTemplateParmExpr>(S) &&
      cast<Expr>(S)->getType()->isIntegralOrEnumerationType())
    return;

  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    if (visitCall(Call))
      return;
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    if (Binary->isAssignmentOp())
      noteWrite(Binary->getLHS());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
    if (Unary->isIncrementDecrementOp())
      noteWrite(Unary->getSubExpr());
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    if (!Construct->getConstructor()->isTrivial())
      call(Construct->getConstructor());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S)) {
    call(Inherited->getConstructor());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S)) {
    call(destructorOf(Temporary->getType()));
  } else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S)) {
    push(Default->getExpr());
  } else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S)) {
    push(Member->getExpr());
  } else if (const auto *List = dyn_cast<InitListExpr>(S)) {
    push(List->getArrayFiller());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    // A generic lambda's instantiations are found from their calls.
    if (!Lambda->isGenericLambda())
      Graph.AddressTaken.insert(call(Lambda->getCallOperator()));
    for (const Expr *Init : Lambda->capture_inits())
      push(Init);
    return;
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls()) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      if (Variable && Variable->isInvalidDecl())
        Info.Effects |= LacksCode;
      else if (Variable && !isSharedVariable(Variable))
        call(destructorOf(Variable->getType()));
      if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Binding : Parts->flat_bindings())
          if (const VarDecl *Holder = Binding->getHoldingVar())
            push(Holder->getInit());
    }
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    visitAsm(Asm);
  } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S)) {
    if (dropsConst(Cast))
      Info.Effects |= CastsAwayConst;
  } else if (isa<CXXThrowExpr>(S)) {
    Info.Effects |= Asserts;
  } else if (isa<RecoveryExpr>(S)) {
    Info.Effects |= LacksCode;
  } else if (isa<AtomicExpr, CXXNewExpr>(S)) {
    Info.Effects |= Writes | Varies;
  }
  for (const Stmt *Child : S->children())
    push(Child);
}

} // namespace cuda_warp
