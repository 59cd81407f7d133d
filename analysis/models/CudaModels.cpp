#include "analysis/models/CudaModels.h"
#include "analysis/models/HostChoices.h"
#include "analysis/models/HostServices.h"
#include "analysis/models/InlinePtx.h"
#include "analysis/models/Instructions.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/models/Libraries.h"
#include "analysis/models/RuntimeLaunches.h"
#include "analysis/source/Names.h"

using namespace clang;

namespace cuda_warp {

namespace {

/// A function that an option declares to stand for an instruction.
class Wrapper : public CallModel {
public:
  Wrapper(StringRef Name, Contract Rule) : Op(wrapperOperation(Name, Rule)) {
    Does.Operations.set(Op.Index);
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    SmallVector<Value> Operands(C.Arguments);
    if (C.This.T)
      Operands.insert(Operands.begin(), C.This);
    execute(M, {Mnemonic("wrapper"), &Op, Operands, C.At});
    return Evaluator.summarize(C, Imprecision::OpaqueCode);
  }

private:
  Operation Op;
};

} // namespace

std::unique_ptr<CallModel> CudaModels::modelOf(const FunctionDecl *Function) {
  for (const auto &[Pattern, Rule] : Options.Wrappers)
    if (hasName(Function, Pattern))
      return std::make_unique<Wrapper>(
          Function->getIdentifier() ? Function->getName() : Pattern, Rule);
  for (auto *Find : {modelOfLaunch, modelOfIntrinsic, modelOfLibraryFunction,
                     modelOfHostChoice})
    if (std::unique_ptr<CallModel> Found = Find(Function))
      return Found;
  return nullptr;
}

bool CudaModels::callThroughPointer(Machine &M, const CallExpr *At,
                                    ArrayRef<Value> Arguments) {
  return encodeTensorMap(M, At, Arguments);
}

void CudaModels::executeInserted(Machine &M) {
  auto [Before, Text] = M.Setting.Inserted;
  Mnemonic Name(Text);
  // Every lane of a warp, or barrier 0.
  Value Operand = M.V.constant(Name.has("warp") ? UINT32_MAX : 0);
  cuda_warp::execute(
      M, {Name, findInstruction(Name), Operand, Before, Insertion::Index});
}

void CudaModels::execute(Machine &M, const GCCAsmStmt *Asm,
                         MutableArrayRef<Value> Operands) {
  runInlinePtx(M, Asm, codeOf(Asm), Operands);
}

} // namespace cuda_warp
