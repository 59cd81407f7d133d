#include "analysis/interp/CallGraph.h"
#include "analysis/Names.h"
#include "analysis/Walk.h"
#include "analysis/interp/BodyScanner.h"
#include "analysis/models/Libraries.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

bool isSharedVariable(const VarDecl *Variable) {
  if (!Variable->hasAttrs())
    return false;
  return Variable->hasAttr<CUDASharedAttr>() ||
         llvm::any_of(Variable->specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *Mark) {
                        return Mark->getAnnotation() == SharedAnnotation;
                      });
}

const CXXDestructorDecl *destructorOf(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return nullptr;
  return Class->getDestructor();
}

/// The runtime's headers give some of its calls a device body that only fails.
static bool isRuntimeStub(const FunctionDecl *Function) {
  return Function->getIdentifier() && Function->getName().starts_with("cuda") &&
         Function->hasAttr<CUDADeviceAttr>() &&
         !Function->hasAttr<CUDAHostAttr>() && !isUserCode(Function);
}

FunctionInfo &CallGraph::node(const FunctionDecl *Function) {
  FunctionInfo *&Slot = Infos[Function->getCanonicalDecl()];
  if (Slot)
    return *Slot;
  FunctionInfo &Info = *(Slot = &All.emplace_back(FunctionInfo{Function}));
  for (const DeclaredWrapper &Wrapper : Options.Wrappers)
    if (!Info.Wrapper && hasName(Function, Wrapper.FunctionPattern))
      Info.Wrapper = &Wrappers.emplace_back(
          Operation{Function->getIdentifier() ? Function->getName()
                                              : Wrapper.FunctionPattern,
                    Wrapper.Rule});
  if (!Info.Wrapper)
    Info.Model = findIntrinsic(Function);
  if (!Info.Wrapper && !Info.Model && !isLibraryAlgorithm(Function) &&
      !isRuntimeStub(Function)) {
    const FunctionDecl *Definition = nullptr;
    Info.Body = Function->getBody(Definition);
    Info.Decl = Info.Body ? Definition : Function;
  }
  return Info;
}

static unsigned effectsOf(const Intrinsic &Model) {
  if (Model.Kind == Intrinsic::Register)
    return Model.Ptx == "tid.x"        ? Varies | ReadsX
           : registerVaries(Model.Ptx) ? Varies
                                       : 0;
  if (Model.Kind == Intrinsic::Instruction && Model.Ptx == "exit")
    return Exits;
  if (Model.Kind == Intrinsic::Instruction)
    return isFunctionOfOperands(Model.Ptx) ? 0 : Varies;
  if (Model.Kind == Intrinsic::Atomic)
    return Writes | Varies;
  return Model.Kind == Intrinsic::Copy || Model.Kind == Intrinsic::Fill ||
                 Model.Kind == Intrinsic::Computation
             ? Writes
             : 0;
}

void CallGraph::complete() {
  size_t FirstNew = Scanned;
  for (; Scanned < All.size(); ++Scanned) {
    FunctionInfo &Info = All[Scanned];
    if (Info.Wrapper) {
      Info.Operations = bitOf(*Info.Wrapper);
    } else if (Info.Model) {
      Info.Operations = Info.Model.Op ? bitOf(*Info.Model.Op) : 0;
      Info.Effects = effectsOf(Info.Model);
    } else {
      if (Info.Body)
        BodyScanner(*this, Info).scanFunction();
      else if (!Info.Decl->isTrivial())
        Info.Effects = Writes | Varies | CallsUnseenCode;
      if (!isLibraryAlgorithm(Info.Decl))
        Info.Damage = Damage.in(Info.Decl, Info.Effects & IsDamaged);
      Info.Effects |=
          (Info.Damage ? IsDamaged : 0) | (Info.OwnLaunches ? Launches : 0);
      if (declaredBlockOf(Info.Decl))
        Info.Operations |= bitOf(BlockPrimitive);
    }
    for (FunctionInfo *Callee : Info.Callees)
      Callee->Callers.push_back(&Info);
  }

  // Callees mostly come later, so taking from the back settles quickly.
  std::vector<FunctionInfo *> Pending;
  for (size_t Index = FirstNew; Index < All.size(); ++Index)
    Pending.push_back(&All[Index]);
  auto Absorb = [](FunctionInfo &Caller, const FunctionInfo &Callee) {
    bool Grows = Callee.Operations & ~Caller.Operations ||
                 Callee.Effects & ~Caller.Effects;
    Caller.Operations |= Callee.Operations;
    Caller.Effects |= Callee.Effects;
    return Grows;
  };
  for (FunctionInfo *Info : llvm::reverse(Pending))
    for (const FunctionInfo *Callee : Info->Callees)
      Absorb(*Info, *Callee);
  while (!Pending.empty()) {
    FunctionInfo *Info = Pending.back();
    Pending.pop_back();
    for (FunctionInfo *Caller : Info->Callers)
      if (Absorb(*Caller, *Info))
        Pending.push_back(Caller);
  }
}

const FunctionInfo &CallGraph::infoOf(const FunctionDecl *Function) {
  FunctionInfo &Info = node(Function);
  if (Scanned < All.size())
    complete();
  return Info;
}

bool CallGraph::isPure(const Expr *E) {
  auto [It, IsNew] = Purity.try_emplace(E);
  if (IsNew) {
    FunctionInfo Own{nullptr};
    BodyScanner(*this, Own).scanPart(E);
    complete();
    It->second = Own.isPure() && !Own.OwnLaunches &&
                 llvm::all_of(Own.Callees, std::mem_fn(&FunctionInfo::isPure));
  }
  return It->second;
}

OperationSet CallGraph::operationsBehind(const FunctionDecl *Function,
                                         const Expr *Condition, bool Side) {
  const FunctionInfo &Whole = infoOf(Function);
  const IfStmt *If = nullptr;
  walk(Whole.Operations ? Whole.Body : nullptr, [&](const Stmt *S) {
    if (isa<IfStmt>(S) && cast<IfStmt>(S)->getCond() == Condition)
      If = cast<IfStmt>(S);
    return !If && !isa<Expr>(S);
  });
  // The other arm may leave, and so keep its threads from all that follows.
  bool OtherArmJumps = !If;
  if (If)
    walk(Side ? If->getElse() : If->getThen(), [&](const Stmt *S) {
      OtherArmJumps |= isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S);
      return !isa<Expr>(S);
    });
  if (OtherArmJumps)
    return Whole.Operations;

  FunctionInfo Arm{nullptr};
  BodyScanner(*this, Arm).scanPart(Side ? If->getThen() : If->getElse());
  for (const FunctionInfo *Callee : Arm.Callees)
    Arm.Operations |= Callee->Operations;
  return Arm.Operations;
}

const std::vector<PtxStatement> &CallGraph::ptxOf(const GCCAsmStmt *Asm) {
  auto [It, IsNew] = Ptx.try_emplace(Asm);
  if (IsNew && !Asm->getAsmStringExpr()->isValueDependent()) {
    SmallVector<StringRef> Names;
    for (unsigned Index = 0; Index < Asm->getNumOutputs(); ++Index)
      Names.push_back(Asm->getOutputName(Index));
    for (unsigned Index = 0; Index < Asm->getNumInputs(); ++Index)
      Names.push_back(Asm->getInputName(Index));
    It->second = parsePtx(Asm->getAsmString(), Names);
  }
  return It->second;
}

bool CallGraph::hasIndirectOperations() const {
  return llvm::any_of(AddressTaken, [](const FunctionInfo *Info) {
    return Info->Operations != 0;
  });
}

} // namespace cuda_warp
