// The parts of the C++ library that stand between a program's sizes and its
// launches: options are read through strings, and parameters kept in vectors.

#include "analysis/interp/Evaluator.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_warp {

/// A larger allocation holds data.
static constexpr uint64_t MaxHeapBytes = 65'536;

static bool isTextMethod(const FunctionDecl *Function) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  return Class && isa<CXXMethodDecl>(Function) && Class->getIdentifier() &&
         Class->getName().starts_with("basic_") && Class->isInStdNamespace();
}

std::optional<Value> Evaluator::callStandardLibrary(const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  // A short string points into itself. If that were followed, the object that
  // holds it would be lost with it. So an empty one is all zeros here.
  if (isTextMethod(Function)) {
    const auto *Method = cast<CXXMethodDecl>(Function);
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (Method->getParent()->getName() != "basic_string" || !C.This.T)
      return summarize(C, Imprecision::RunTimeValue);
    Place Text{C.This, Types.bitsOf(Method->getFunctionObjectParameterType())};
    if (Constructor && Constructor->isDefaultConstructor())
      M.Mem.store(Text, M.V.constant(0));
    else if (Constructor ? Constructor->isCopyOrMoveConstructor()
                         : Method->isCopyAssignmentOperator() ||
                               Method->isMoveAssignmentOperator())
      M.Mem.copy(Text, {C.Arguments[0], Text.Bits});
    else if (Method->getIdentifier() &&
             llvm::is_contained<StringRef>({"empty", "size", "length"},
                                           Method->getName()))
      return std::nullopt;
    else
      return summarize(C, Imprecision::RunTimeValue);
    return C.This;
  }

  unsigned Id = Function->getBuiltinID();
  bool IsOperator = Function->isReplaceableGlobalAllocationFunction();
  if (Id == Builtin::BI__builtin_operator_delete ||
      (IsOperator && Function->getReturnType()->isVoidType()))
    return M.V.constant(0);
  if ((Id != Builtin::BI__builtin_operator_new && !IsOperator) ||
      C.Arguments.empty())
    return std::nullopt;
  std::optional<int64_t> Bytes =
      constantOf(M.T.within(C.Arguments[0].T, M.Active));
  if (!Bytes || uint64_t(*Bytes) > MaxHeapBytes)
    return std::nullopt;
  return M.T.addressOf(M.Mem.create(Object::Local, *Bytes * 8));
}

} // namespace cuda_warp
