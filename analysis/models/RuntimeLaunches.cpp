#include "analysis/models/RuntimeLaunches.h"
#include "analysis/interp/Layout.h"
#include "analysis/interp/Machine.h"
#include "analysis/models/HostServices.h"

using namespace clang;

namespace cuda_warp {

namespace {

/// An argument, or a member of the struct that it points to.
struct Source {
  unsigned Argument;
  llvm::StringLiteral Member = "";
};

struct Row {
  llvm::StringLiteral Name;
  Source Kernel, Grid, Block, Arguments;
};

constexpr Row Rows[] = {
    {"cudaLaunchKernel", {0}, {1}, {2}, {3}},
    {"cudaLaunchCooperativeKernel", {0}, {1}, {2}, {3}},
    {"cudaLaunchKernelExC", {1}, {0, "gridDim"}, {0, "blockDim"}, {2}},
    {"cudaGraphAddKernelNode",
     {4, "func"},
     {4, "gridDim"},
     {4, "blockDim"},
     {4, "kernelParams"}},
};

class RuntimeLaunch : public CallModel {
public:
  explicit RuntimeLaunch(const Row &Where) : Where(Where) {
    Does.Effects = Launches;
  }

  Value evaluate(Machine &M, const Call &C, CallEvaluator &) const override {
    auto Unknown = [&] {
      return Value(M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue));
    };
    // A dim3 is given by its address, and a pointer by its value.
    auto Find = [&](const Source &Part) -> Value {
      if (Part.Argument >=
          std::min<size_t>(C.Arguments.size(), C.Callee.Decl->getNumParams()))
        return Unknown();
      if (Part.Member.empty())
        return C.Arguments[Part.Argument];
      if (const CXXRecordDecl *Record =
              C.Callee.Decl->getParamDecl(Part.Argument)
                  ->getType()
                  ->getPointeeCXXRecordDecl())
        for (const FieldDecl *Field : Record->fields())
          if (Field->getName() == Part.Member) {
            Value Address =
                M.V.offset(C.Arguments[Part.Argument],
                           Layout(M.U.Context).bitOffsetOf(Field) / 8);
            return Field->getType()->isPointerType() ? M.Mem.load({Address, 64})
                                                     : Address;
          }
      return Unknown();
    };
    if (M.Host) {
      Value List = Find(Where.Arguments);
      LaunchAttributes Attributes;
      if (unsigned Config = Where.Grid.Argument;
          Config < C.Callee.Decl->getNumParams())
        Attributes = attributesIn(
            M, C.Arguments[Config],
            C.Callee.Decl->getParamDecl(Config)->getType()->getPointeeType());
      M.Host->launch({cast<CallExpr>(C.At), Find(Where.Kernel),
                      Find(Where.Grid), Find(Where.Block),
                      [&](unsigned Index) {
                        return M.Mem.load({List, 64, Index * 64ULL});
                      },
                      Attributes.Cluster, Attributes.Overlaps});
    }
    return M.Setting.WantsNumbers ? M.V.constant(0) : Unknown();
  }

private:
  const Row &Where;
};

} // namespace

std::unique_ptr<CallModel> modelOfLaunch(const FunctionDecl *Function) {
  StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  Name.consume_back("_ptsz");
  for (const Row &Where : Rows)
    if (Name == Where.Name && Function->isExternC())
      return std::make_unique<RuntimeLaunch>(Where);
  return nullptr;
}

} // namespace cuda_warp
