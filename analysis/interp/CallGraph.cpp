#include "analysis/interp/CallGraph.h"
#include "analysis/interp/BodyScanner.h"
#include "analysis/source/Walk.h"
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

FunctionInfo &CallGraph::node(const FunctionDecl *Function) {
  FunctionInfo *&Slot = Infos[Function->getCanonicalDecl()];
  if (Slot)
    return *Slot;
  FunctionInfo &Info = *(Slot = &All.emplace_back());
  Info.Decl = Function;
  Info.Model = Known.modelOf(Function);
  const FunctionDecl *Definition = nullptr;
  if (!Info.Model || Info.Model->KeepsBody)
    Info.Body = Function->getBody(Definition);
  if (Info.Body)
    Info.Decl = Definition;
  return Info;
}

void CallGraph::complete() {
  size_t FirstNew = Scanned;
  for (; Scanned < All.size(); ++Scanned) {
    FunctionInfo &Info = All[Scanned];
    if (Info.Model)
      Info.absorb(Info.Model->Does);
    if (Info.Decl->isNoReturn())
      Info.Effects |= Asserts;
    if (Info.Model && !Info.Model->KeepsBody) {
      // A launch is its caller's.
      Info.Effects &= ~Launches;
      continue;
    }
    if (Info.Body)
      BodyScanner(*this, Info).scanFunction();
    else if (!Info.Decl->isTrivial())
      Info.Effects |= Writes | Varies | CallsUnseenCode;
    Info.Loss = Lost.in(Info.Decl, Info.Effects & LacksCode);
    Info.Effects |=
        (Info.Loss ? LacksCode : 0) | (Info.OwnLaunches ? Launches : 0);
    for (FunctionInfo *Callee : Info.Callees)
      Callee->Callers.push_back(&Info);
  }

  // Callees mostly come later, so taking from the back settles quickly.
  std::vector<FunctionInfo *> Pending;
  for (size_t Index = FirstNew; Index < All.size(); ++Index)
    Pending.push_back(&All[Index]);
  for (FunctionInfo *Info : llvm::reverse(Pending))
    for (const FunctionInfo *Callee : Info->Callees)
      Info->absorb(*Callee);
  while (!Pending.empty()) {
    FunctionInfo *Info = Pending.back();
    Pending.pop_back();
    for (FunctionInfo *Caller : Info->Callers)
      if (Caller->absorb(*Info))
        Pending.push_back(Caller);
  }
}

const FunctionInfo &CallGraph::infoOf(const FunctionDecl *Function) {
  FunctionInfo &Info = node(Function);
  if (Scanned < All.size())
    complete();
  return Info;
}

FunctionInfo CallGraph::footprintOf(const Stmt *Part) {
  FunctionInfo Own;
  BodyScanner(*this, Own).scanPart(Part);
  complete();
  for (const FunctionInfo *Callee : Own.Callees)
    Own.absorb(*Callee);
  return Own;
}

bool CallGraph::isPure(const Expr *E) {
  auto [It, IsNew] = Purity.try_emplace(E);
  if (IsNew) {
    FunctionInfo Own = footprintOf(E);
    It->second = Own.isPure() && !Own.OwnLaunches;
  }
  return It->second;
}

unsigned CallGraph::effectsOf(const Stmt *Loop) {
  auto [It, IsNew] = LoopEffects.try_emplace(Loop);
  if (IsNew) {
    FunctionInfo Own = footprintOf(Loop);
    It->second = Own.Effects | (Own.OwnLaunches ? Launches : 0);
  }
  return It->second;
}

OperationSet CallGraph::operationsBehind(const FunctionDecl *Function,
                                         const Expr *Condition, bool Side) {
  const FunctionInfo &Whole = infoOf(Function);
  const IfStmt *If = nullptr;
  walk(Whole.Operations.any() ? Whole.Body : nullptr, [&](const Stmt *S) {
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

  return footprintOf(Side ? If->getThen() : If->getElse()).Operations;
}

bool CallGraph::hasIndirectOperations() const {
  return llvm::any_of(AddressTaken, [](const FunctionInfo *Info) {
    return Info->Operations.any();
  });
}

} // namespace cuda_warp
