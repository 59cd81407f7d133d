// Finding variables and members, and reading and writing them.

#include "analysis/interp/Evaluator.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_warp {

/// A larger constant table is treated as unknown memory.
static constexpr uint64_t MaxConstantBits = 65'536;

/// The address of \p Variable, or with null the `this` that the source means.
/// Gives no term for a variable that the current lambda does not capture.
Value Evaluator::capture(const ValueDecl *Variable) {
  const Activation &Call = frame();
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Function);
  if (!Method || !isLambdaCallOperator(Method) || !Call.This.T ||
      (!Variable && Call.InitializesAggregate))
    return Variable ? Value() : Call.This.T ? Call.This : unknown();

  const CXXRecordDecl *Closure = Method->getParent();
  for (auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    if (Variable ? !Capture.capturesVariable() ||
                       Capture.getCapturedVar() != Variable
                 : !Capture.capturesThis())
      continue;
    Value Slot = M.V.offset(Call.This, Types.bitOffsetOf(Field) / 8);
    bool HoldsAddress = Variable ? Field->getType()->isReferenceType()
                                 : Field->getType()->isPointerType();
    return HoldsAddress ? M.Mem.load({Slot, 64}) : Slot;
  }
  return Variable ? Value() : unknown();
}

Value Evaluator::addressOf(const ValueDecl *Name) {
  if (auto It = frame().Locals.find(Name); It != frame().Locals.end())
    return isa<Choice>(It->second.T) ? M.V.within(It->second, M.Active)
                                     : It->second;
  const auto *Variable = dyn_cast<VarDecl>(Name);
  bool IsLocal =
      Variable && Variable->hasLocalStorage() && !isSharedVariable(Variable);
  if (IsLocal || isa<BindingDecl>(Name))
    if (Value Captured = capture(Name); Captured.T)
      return Captured;
  if (const auto *Binding = dyn_cast<BindingDecl>(Name))
    return Binding->getBinding() ? evaluate(Binding->getBinding()) : unknown();

  // A constant needs no capture, and a jump can pass a declaration by.
  if (!IsLocal || Variable->isUsableInConstantExpressions(Context))
    return addressOfGlobal(Name);
  Value Address = allocateForGood(Variable->getType(), Variable);
  baseOf(Address.T)->Owners = frame().Entry;
  return frame().Locals[Name] = Address;
}

/// The value that a variable of static storage always has, if it has one.
static const APValue *fixedValueOf(const VarDecl *Variable, Machine &M) {
  const VarDecl *Definition = nullptr;
  const Expr *Init = Variable->getAnyInitializer(Definition);
  QualType Type = Variable->getType();
  if (!Init || Init->isValueDependent() || Definition->isInvalidDecl() ||
      isa<ParmVarDecl>(Variable) || Type.isVolatileQualified())
    return nullptr;
  // Device variables can be written from the host without being named there,
  // and other units can write what they can name.
  bool IsFixed = (Type.isConstant(M.U.Context) && !hasMutableParts(Type)) ||
                 (M.Host && !Variable->isExternallyVisible() &&
                  !hasMutableParts(Type) && !M.U.Graph.mayBeWritten(Variable));
  return IsFixed ? Definition->evaluateValue() : nullptr;
}

/// Whether \p M runs a program from its start, when \p Variable is a constant.
static bool startsKnown(const VarDecl *Variable, const Machine &M) {
  if (!M.Host || !M.Setting.WantsNumbers)
    return false;
  const Frame *Root = M.Top;
  while (Root && Root->Caller)
    Root = Root->Caller;
  const VarDecl *Definition = Variable->getDefinition();
  QualType Type = Variable->getType();
  if (!Root || !Root->Function->isMain() || !Definition ||
      Definition->isInvalidDecl() || !Definition->hasGlobalStorage() ||
      Type->isReferenceType() || Type.isVolatileQualified() ||
      Definition->hasAttr<CUDADeviceAttr>() ||
      Definition->hasAttr<CUDAConstantAttr>())
    return false;
  const Expr *Init = Definition->getInit();
  const auto *Default = dyn_cast_if_present<CXXConstructExpr>(Init);
  return !Init ||
         (Default && Default->getConstructor()->isTrivial() &&
          !Default->getNumArgs()) ||
         (!Init->isValueDependent() && Type->isScalarType() &&
          Definition->evaluateValue());
}

Value Evaluator::addressOfGlobal(const ValueDecl *Name) {
  const auto *Key = cast<ValueDecl>(Name->getCanonicalDecl());
  if (auto It = Globals.find(Key); It != Globals.end())
    return It->second;

  const auto *Variable = dyn_cast<VarDecl>(Name);
  QualType Type = Name->getType();
  uint64_t Bits = Types.bitsOf(Type);
  Object::Space Kind = isa<FunctionDecl>(Name) ? Object::Function
                       : Variable && isSharedVariable(Variable)
                           ? Object::Shared
                           : Object::Global;
  const APValue *Constant = nullptr;
  if (const auto *Parameter = dyn_cast<TemplateParamObjectDecl>(Name))
    Constant = &Parameter->getValue();
  else if (Kind == Object::Global && Variable && Bits &&
           Bits <= MaxConstantBits && !Types.isEmpty(Type))
    Constant = fixedValueOf(Variable, M);
  if (Constant && Type->isReferenceType()) {
    Value Referent = constantValue(*Constant, Type).value_or(unknown());
    return Globals[Key] = Referent;
  }

  if (Concrete && Variable && !Constant &&
      (Kind == Object::Shared ||
       (!Variable->hasLocalStorage() && !Types.isEmpty(Type))))
    return Globals[Key] = M.V.constant(Concrete->addressOf(Variable));

  // From the start of `main`, the host's own variables are followed too.
  if (Kind == Object::Global && Variable && !Constant &&
      Bits <= MaxConstantBits && startsKnown(Variable, M)) {
    llvm::SaveAndRestore Everyone(M.Active, Always);
    Object &Storage = M.Mem.create(Object::Local, Bits, Name);
    Storage.Serial = Storage.GuardDepth = 0;
    Value Address = Globals[Key] = M.T.addressOf(Storage);
    fill(Address, Type, M.V.constant(0));
    if (const VarDecl *Definition = Variable->getDefinition();
        Definition->hasInit() && Definition->evaluateValue())
      storeConstant(Address, Type, *Definition->evaluateValue());
    return Address;
  }

  // All `extern __shared__` arrays are one piece of memory.
  bool IsDynamic = Kind == Object::Shared && Variable->hasExternalStorage();
  if (IsDynamic && Globals.contains(nullptr))
    return Globals[Key] = Globals.lookup(nullptr);
  Object &Storage = M.Mem.create(Constant ? Object::Constant : Kind,
                                 IsDynamic ? 0 : Bits, Name);
  Value Address = Globals[Key] = M.T.addressOf(Storage);
  if (IsDynamic)
    Globals[nullptr] = Address;
  if (Constant) {
    llvm::SaveAndRestore Everyone(M.Active, Always);
    storeConstant(Address, Type, *Constant);
  }
  return Address;
}

std::optional<Value> Evaluator::constantValue(const APValue &Constant,
                                              QualType Type) {
  if (Constant.isInt() && Types.integerType(Type))
    return M.V.constant(Types.integerType(Type)->wrap(
        Constant.getInt().extOrTrunc(64).getZExtValue()));
  if (Constant.isFloat())
    return bitsOf(Constant.getFloat());
  if (!Constant.isLValue())
    return std::nullopt;
  int64_t Offset = Constant.getLValueOffset().getQuantity();
  if (!Constant.getLValueBase())
    return M.V.constant(Offset);
  if (const auto *Name = Constant.getLValueBase().dyn_cast<const ValueDecl *>())
    return M.V.offset(addressOfGlobal(Name), Offset);
  return std::nullopt;
}

void Evaluator::storeConstant(const Value &Address, QualType Type,
                              const APValue &Constant) {
  auto StoreField = [&](const FieldDecl *Field, const APValue &Part) {
    uint64_t Offset = Types.bitOffsetOf(Field);
    if (!Field->isBitField())
      storeConstant(M.V.offset(Address, Offset / 8), Field->getType(), Part);
    else if (auto Number = constantValue(Part, Field->getType()))
      M.Mem.store({Address, Field->getBitWidthValue(), Offset}, *Number);
  };
  if (Constant.isArray()) {
    QualType Element = Context.getAsArrayType(Type)->getElementType();
    for (unsigned Index = 0; Index < Constant.getArraySize(); ++Index)
      storeConstant(M.V.offset(Address, Index * Types.strideOf(Element)),
                    Element,
                    Index < Constant.getArrayInitializedElts()
                        ? Constant.getArrayInitializedElt(Index)
                        : Constant.getArrayFiller());
  } else if (Constant.isUnion() && Constant.getUnionField()) {
    StoreField(Constant.getUnionField(), Constant.getUnionValue());
  } else if (Constant.isStruct()) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    for (auto [Index, Base] : llvm::enumerate(Class->bases()))
      storeConstant(
          M.V.offset(Address, Types.byteOffsetOf(
                                  Base.getType()->getAsCXXRecordDecl(), Class)),
          Base.getType(), Constant.getStructBase(Index));
    for (const FieldDecl *Field : Class->fields())
      StoreField(Field, Constant.getStructField(Field->getFieldIndex()));
  } else if (auto Number = constantValue(Constant, Type)) {
    M.Mem.store({Address, Types.bitsOf(Type)}, *Number);
  }
}

Value Evaluator::addressOfMember(const MemberExpr *Member) {
  Value Record = evaluate(Member->getBase());
  const ValueDecl *Name = Member->getMemberDecl();
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name))
    return constantValue(APValue(Enumerator->getInitVal()), Member->getType())
        .value_or(M.V.constant(0));
  const auto *Field = dyn_cast<FieldDecl>(Name);
  if (!Field)
    return addressOfGlobal(Name);
  Value Slot = M.V.offset(Record, Types.bitOffsetOf(Field) / 8);
  if (Field->getType()->isReferenceType())
    return M.Mem.load({Slot, 64});
  return Member->isGLValue() ? Slot
                             : load(placeOf(Member, Slot), Member->getType());
}

Place Evaluator::placeOf(const Expr *E, const Value &Address) {
  if (E->getObjectKind() == OK_BitField)
    if (const FieldDecl *Field = E->getSourceBitField();
        Field && !Field->isInvalidDecl())
      return {Address, Field->getBitWidthValue(), Types.bitOffsetOf(Field) % 8};
  return {Address, Types.bitsOf(E->getType())};
}

Value Evaluator::load(const Place &From, QualType Type) {
  const Object *Base = baseOf(From.Address.T);
  if (Type.isVolatileQualified() && !(Base && Base->isTracked())) {
    M.mark(Progress::Poll);
    if (!Concrete || M.Loop)
      return M.V.dependOn(unknown(Imprecision::Memory),
                          Watcher ? M.Mem.load(From) : From.Address);
  }
  std::optional<IntType> Integer = Types.integerType(Type);
  if (!Integer)
    return M.Mem.load(From);
  Value Loaded = M.loadInteger(From, Type.isConstQualified());
  if (Type->isBooleanType() && isa<Opaque>(Loaded.T))
    return M.V.truthOf(Loaded);
  // The bits may have been stored with another sign, or into a bit-field.
  IntType Stored{uint8_t(std::clamp<uint64_t>(From.Bits, 1, Integer->Width)),
                 Integer->IsSigned};
  if (Stored.Width == Integer->Width && !isa<Known, Choice>(Loaded.T))
    return Loaded;
  return M.V.convert(Loaded, *Integer, Stored);
}

void Evaluator::store(const Place &To, const Value &Content, const Expr *At) {
  if (M.Mem.store(To, Content) || Host || Concrete)
    return;
  M.mark(Progress::Work);
  if (M.Setting.Globals)
    M.Setting.Globals->noteStore(To.Address.T);
  const Object *Base = baseOf(To.Address.T);
  bool IsShared = Base && Base->Kind == Object::Shared;
  if (IsShared && !M.Setting.Shape.isFlat() &&
      Content.From & (FromYZ | FromLane | Exchanged))
    M.record(operationOf(Synthetic::SharedStore), M.siteAt(At),
             SharedStore{To.Address.asTested(), Content});
  else
    M.noteUse(Value(nullptr, To.Address.From), At);

  // Lanes often park all their values in shared memory and read one back, so a
  // store there is a use only in a warp that has nothing better to store.
  Value Used = Content;
  if (IsShared && Content.Undefined) {
    auto [Must, May, Shuffle] = *Content.Undefined;
    ThreadSet HaveBetter =
        (M.Conds.possible(M.Active) - May).roundedUpTo(WarpSize);
    Used.Undefined = M.V.undefinedIn(
        Must - HaveBetter, Must == May ? May - HaveBetter : May, Shuffle);
  }
  if (IsShared)
    Used.From = 0;
  M.noteUse(Used, At);
}

void Evaluator::copyObject(const Place &To, const Value &Source,
                           const Expr *At) {
  if (const Object *Base = baseOf(To.Address.T); Base && Base->isTracked()) {
    M.Mem.copy(To, {Source, To.Bits});
    return;
  }
  Cells Parts = M.Mem.contentsOf({Source, To.Bits});
  M.Latest = At;
  for (const Cell &Part : Parts)
    store({To.Address, Part.End - Part.Begin, Part.Begin}, Part.Content, At);
}

} // namespace cuda_warp
