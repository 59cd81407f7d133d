// Building objects in place.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

/// Longer arrays get unknown elements instead of one walk for each.
static constexpr uint64_t MaxInitializedElements = 64;

void Evaluator::fill(const Value &Address, QualType Type,
                     const Value &Content) {
  if (!Types.isEmpty(Type))
    M.Mem.store({Address, Types.bitsOf(Type)}, Content);
}

Value Evaluator::materialize(const Expr *E, std::vector<Cleanup> &Owner) {
  Value Address = allocate(E->getType());
  initialize(Address, E);
  addCleanup(Owner, Address, E->getType(), E);
  return Address;
}

void Evaluator::initializeField(const Value &Record, const FieldDecl *Field,
                                const Expr *Init) {
  if (!Init || Field->isInvalidDecl())
    return;
  uint64_t Offset = Types.bitOffsetOf(Field);
  if (Field->isBitField())
    M.Mem.store({Record, Field->getBitWidthValue(), Offset}, evaluate(Init));
  else if (Field->getType()->isReferenceType())
    M.Mem.store({Record, 64, Offset}, evaluate(Init));
  else
    initialize(M.V.offset(Record, Offset / 8), Init);
}

void Evaluator::initializeAggregate(const Value &Address, QualType Type,
                                    ArrayRef<Expr *> Inits, const Expr *Filler,
                                    const FieldDecl *UnionMember) {
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type)) {
    uint64_t Count = Inits.size();
    if (isa_and_present<ImplicitValueInitExpr>(Filler))
      fill(Address, Type, M.V.constant(0));
    else if (Filler && Array->getZExtSize() > MaxInitializedElements)
      fill(Address, Type, unknown(Imprecision::Loop));
    else if (Filler)
      Count = Array->getZExtSize();
    int64_t Stride = Types.strideOf(Array->getElementType());
    for (uint64_t Index = 0; Index < Count; ++Index)
      initialize(M.V.offset(Address, Index * Stride),
                 Index < Inits.size() ? Inits[Index] : Filler);
    return;
  }

  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return;
  auto InitializeNext = [&](const FieldDecl *Field) {
    const Expr *Init = Inits.consume_front();
    bool IsDefault = isa_and_present<CXXDefaultInitExpr>(Init);
    llvm::SaveAndRestore This(frame().This, IsDefault ? Address : frame().This);
    llvm::SaveAndRestore Mode(frame().InitializesAggregate,
                              IsDefault || frame().InitializesAggregate);
    initializeField(Address, Field, Init);
  };
  if (Class->isUnion()) {
    fill(Address, Type, M.V.constant(0));
    if (UnionMember && !Inits.empty())
      InitializeNext(UnionMember);
    return;
  }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (!Inits.empty())
      initialize(
          M.V.offset(Address, Types.byteOffsetOf(
                                  Base.getType()->getAsCXXRecordDecl(), Class)),
          Inits.consume_front());
  for (const FieldDecl *Field : Class->fields())
    if (!Inits.empty() && !Field->isUnnamedBitField())
      InitializeNext(Field);
}

void Evaluator::construct(const Value &Address, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  QualType Type = E->getType();
  if (E->isElidable())
    if (const auto *Source = dyn_cast<MaterializeTemporaryExpr>(
            E->getArg(0)->IgnoreParenCasts()))
      return initialize(Address, Source->getSubExpr());
  if (E->requiresZeroInitialization())
    fill(Address, Type, M.V.constant(0));
  if (Constructor->isTrivial()) {
    if (E->getNumArgs() == 0)
      return;
    Value Source = evaluate(E->getArg(0));
    if (uint64_t Bits = Types.bitsOf(Type); !Types.isEmpty(Type))
      M.Mem.copy({Address, Bits}, {Source, Bits});
    return;
  }

  SmallVector<Value> Arguments;
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(evaluate(Argument));
  uint64_t Count = 1;
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    Count = Context.getConstantArrayElementCount(Array);
  if (Count > MaxInitializedElements) {
    fill(Address, Type, unknown(Imprecision::Loop));
    Count = 1;
  }
  int64_t Stride =
      Count > 1 ? Types.strideOf(Context.getBaseElementType(Type)) : 0;
  for (uint64_t Index = 0; Index < Count && !Halted; ++Index)
    invoke({M.U.Graph.infoOf(Constructor), E,
            M.V.offset(Address, Index * Stride), Arguments});
}

void Evaluator::runInitializers(const CXXConstructorDecl *Constructor) {
  Value This = frame().This;
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (Init->isDelegatingInitializer()) {
      initialize(This, Init->getInit());
    } else if (Init->isBaseInitializer()) {
      initialize(
          M.V.offset(This, Types.byteOffsetOf(
                               Init->getBaseClass()->getAsCXXRecordDecl(),
                               Constructor->getParent())),
          Init->getInit());
    } else {
      Value Record = This;
      if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
        for (const NamedDecl *Outer : Nested->chain().drop_back())
          Record =
              M.V.offset(Record, Types.bitOffsetOf(cast<FieldDecl>(Outer)) / 8);
      initializeField(Record, Init->getAnyMember(), Init->getInit());
    }
  }
}

/// The operand of a node that only passes an object on.
static const Expr *passedThrough(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Constant = dyn_cast<ConstantExpr>(E))
    return Constant->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Literal->getInitializer();
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->isSemanticForm() && List->isTransparent() ? List->getInit(0)
                                                           : nullptr;
  const auto *Cast = dyn_cast<CastExpr>(E);
  return Cast && Cast->getSubExpr()->isPRValue() &&
                 llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                                     CK_UserDefinedConversion},
                                    Cast->getCastKind())
             ? Cast->getSubExpr()
             : nullptr;
}

void Evaluator::initialize(const Value &Address, const Expr *Init) {
  if (!Init || Init->getType().isNull())
    return;
  QualType Type = Init->getType();
  if (!Layout::isAggregate(Type)) {
    M.Mem.store({Address, Types.bitsOf(Type)}, evaluate(Init));
    return;
  }
  Step Entered(*this, Init);
  // Much of CuTe only computes types, in values that hold nothing.
  if (Entered.isIdle() || (Types.isEmpty(Type) && M.U.Graph.isPure(Init)))
    return;

  uint64_t Bits = Types.bitsOf(Type);
  if (Init->isGLValue()) {
    M.Mem.copy({Address, Bits}, {evaluate(Init), Bits});
  } else if (const Expr *Inner = passedThrough(Init)) {
    initialize(Address, Inner);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init)) {
    construct(Address, Construct);
  } else if (const auto *Call = dyn_cast<CallExpr>(Init)) {
    evaluateCall(Call, &Address);
  } else if (const auto *Full = dyn_cast<ExprWithCleanups>(Init)) {
    size_t Outer = Temporaries.size();
    initialize(Address, Full->getSubExpr());
    runCleanups(Temporaries, Outer);
  } else if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    initializeAggregate(Address, Type, List->inits(), List->getArrayFiller(),
                        List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(Init)) {
    initializeAggregate(Address, Type, Parens->getInitExprs(),
                        Parens->getArrayFiller(),
                        Parens->getInitializedFieldInUnion());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init)) {
    fill(Address, Type, M.V.constant(0));
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Init)) {
    for (auto [Field, Captured] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      initializeField(Address, Field, Captured);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Init)) {
    evaluateConditional(Choice, &Address);
  } else if (const auto *Block = dyn_cast<StmtExpr>(Init)) {
    evaluateStatements(Block, &Address);
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(Init);
             Comma && Comma->isCommaOp()) {
    evaluate(Comma->getLHS());
    initialize(Address, Comma->getRHS());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
    invoke({M.U.Graph.infoOf(Inherited->getConstructor()), Init, Address,
            frame().Arguments});
  } else if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(Init)) {
    M.Mem.copy({Address, Bits}, {evaluate(Copy->getCommonExpr()), Bits});
  } else if (const auto *Cast = dyn_cast<CastExpr>(Init)) {
    M.Mem.copy({Address, Bits}, {evaluate(Cast->getSubExpr()), Bits});
  } else if (const auto *Std = dyn_cast<CXXStdInitializerListExpr>(Init)) {
    // libstdc++ and libc++ both hold a pointer, then a length.
    QualType Array = Std->getSubExpr()->getType();
    M.Mem.store({Address, 64}, M.Mem.pointIntoArray(evaluate(Std->getSubExpr()),
                                                    Types.bitsOf(Array)));
    M.Mem.store(
        {Address, 64, 64},
        M.V.constant(Context.getAsConstantArrayType(Array)->getZExtSize()));
  } else {
    fill(Address, Type, evaluateUnfamiliar(Init));
  }
}

} // namespace cuda_warp
