#include "analysis/models/RuntimeHandles.h"
#include "analysis/source/Walk.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Each writes a handle through its first argument, for the name, the kernel or
/// the other handle in its last.
static bool givesHandle(const FunctionDecl *Function) {
  return Function && Function->getIdentifier() &&
         Function->getNumParams() > 1 &&
         llvm::is_contained({"cuModuleGetFunction", "cuLibraryGetKernel",
                             "cudaLibraryGetKernel", "cuKernelGetFunction",
                             "cudaGetFuncBySymbol", "cudaGetKernel"},
                            Function->getName());
}

/// Declares the kernel under a name that no source can spell, once.
static const FunctionDecl *declareKernel(StringRef MangledName,
                                         ASTContext &Context) {
  TranslationUnitDecl *Unit = Context.getTranslationUnitDecl();
  IdentifierInfo &Name = Context.Idents.get((MangledName + " ").str());
  if (const auto *Earlier = Unit->lookup(&Name).find_first<FunctionDecl>())
    return Earlier;
  FunctionDecl *Kernel = FunctionDecl::Create(
      Context, Unit, {}, {}, &Name,
      Context.getFunctionType(Context.VoidTy, {}, {}), nullptr, SC_Extern);
  Kernel->setImplicit();
  Kernel->addAttr(CUDAGlobalAttr::CreateImplicit(Context));
  Kernel->addAttr(AsmLabelAttr::CreateImplicit(Context, MangledName));
  Unit->makeDeclVisibleInContext(Kernel);
  return Kernel;
}

/// The kernel that \p Query spells out, as a string or as its address.
static const FunctionDecl *kernelNamedBy(const CallExpr *Query,
                                         ASTContext &Context) {
  const Expr *Last = Query->getArg(Query->getNumArgs() - 1);
  if (const auto *Function = dyn_cast_if_present<FunctionDecl>(
          Last->IgnoreParenCasts()->getReferencedDeclOfCallee()))
    return Function;
  std::optional<std::string> Name;
  if (!Last->isValueDependent() && Last->getType()->isPointerType() &&
      Last->getType()->getPointeeType()->isCharType())
    Name = Last->tryEvaluateString(Context);
  return Name && !Name->empty() ? declareKernel(*Name, Context) : nullptr;
}

static const Decl *variableOf(const Expr *Handle) {
  Handle = Handle->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Handle))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(Handle);
  return Name ? Name->getDecl()->getCanonicalDecl() : nullptr;
}

const FunctionDecl *kernelKeptIn(const Expr *Handle, ParsedUnit &U) {
  const Decl *Variable = variableOf(Handle);
  llvm::SmallPtrSet<const FunctionDecl *, 2> Loaded;
  auto NoteLoad = [&](const Expr *Part) {
    const auto *Query = dyn_cast<CallExpr>(Part);
    if (Query && givesHandle(Query->getDirectCallee()))
      if (const auto *Out =
              dyn_cast<UnaryOperator>(Query->getArg(0)->IgnoreParenCasts());
          Out && Variable && variableOf(Out->getSubExpr()) == Variable)
        Loaded.insert(kernelNamedBy(Query, U.Context));
    return false;
  };
  for (const FunctionInfo &Function : U.Graph.functions())
    if (givesHandle(Function.Decl))
      for (const FunctionInfo *Caller : Function.Callers)
        anyPartOf(Caller->Body, NoteLoad);
  return Loaded.size() == 1 ? *Loaded.begin() : nullptr;
}

Value handleOf(Machine &M, const FunctionDecl *Kernel) {
  return M.T.addressOf(M.Mem.create(Object::Function, 0,
                                    static_cast<const ValueDecl *>(Kernel)));
}

namespace {

class HandleQuery : public CallModel {
public:
  HandleQuery() { Does.Effects = Writes; }

  Value evaluate(Machine &M, const Call &C, CallEvaluator &) const override {
    const FunctionDecl *Named =
        kernelNamedBy(cast<CallExpr>(C.At), M.U.Context);
    M.Mem.store({C.Arguments[0], 64},
                Named ? handleOf(M, Named) : C.Arguments.back());
    return M.Setting.WantsNumbers
               ? M.V.constant(0)
               : Value(M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue));
  }
};

} // namespace

std::unique_ptr<CallModel> modelOfHandleQuery(const FunctionDecl *Function) {
  return givesHandle(Function) ? std::make_unique<HandleQuery>() : nullptr;
}

} // namespace cuda_warp
