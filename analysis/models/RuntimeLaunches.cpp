#include "analysis/models/RuntimeLaunches.h"
#include "analysis/interp/Layout.h"
#include "analysis/interp/Machine.h"
#include "analysis/models/HostServices.h"
#include "analysis/models/RuntimeHandles.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_warp {

namespace {

/// An argument, or a member of the struct that it points to. A shape is a dim3,
/// or the first of three integers.
struct Source {
  /// Negative counts from the end.
  int Argument;
  /// Such as "kernel.func".
  llvm::StringLiteral Member = "";
};

struct Row {
  llvm::StringLiteral Name;
  Source Kernel, Grid, Block, Arguments;
};

constexpr Row runtimeNode(llvm::StringLiteral Name) {
  return {Name,
          {-1, "func"},
          {-1, "gridDim"},
          {-1, "blockDim"},
          {-1, "kernelParams"}};
}
constexpr Row driverNode(llvm::StringLiteral Name) {
  return {Name,
          {-1, "func"},
          {-1, "gridDimX"},
          {-1, "blockDimX"},
          {-1, "kernelParams"}};
}

constexpr Row Rows[] = {
    {"cudaLaunchKernel", {0}, {1}, {2}, {3}},
    {"cudaLaunchCooperativeKernel", {0}, {1}, {2}, {3}},
    {"cudaLaunchKernelExC", {1}, {0, "gridDim"}, {0, "blockDim"}, {2}},
    runtimeNode("cudaGraphAddKernelNode"),
    runtimeNode("cudaGraphKernelNodeSetParams"),
    runtimeNode("cudaGraphExecKernelNodeSetParams"),
    {"cudaGraphAddNode",
     {-1, "kernel.func"},
     {-1, "kernel.gridDim"},
     {-1, "kernel.blockDim"},
     {-1, "kernel.kernelParams"}},
    {"cuLaunchKernel", {0}, {1}, {4}, {9}},
    {"cuLaunchCooperativeKernel", {0}, {1}, {4}, {9}},
    {"cuLaunchKernelEx", {1}, {0, "gridDimX"}, {0, "blockDimX"}, {2}},
    driverNode("cuGraphAddKernelNode"),
    driverNode("cuGraphKernelNodeSetParams"),
    driverNode("cuGraphExecKernelNodeSetParams"),
    {"cuGraphAddNode",
     {-1, "kernel.func"},
     {-1, "kernel.gridDimX"},
     {-1, "kernel.blockDimX"},
     {-1, "kernel.kernelParams"}},
};

/// Reads the operands of one call.
class Operands {
public:
  Operands(Machine &M, const Call &C) : M(M), C(C) {}

  Value unknown() const {
    return M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue);
  }

  std::optional<unsigned> indexOf(const Source &Part) const {
    int Count =
        std::min<int>(C.Arguments.size(), C.Callee.Decl->getNumParams());
    int Index = Part.Argument + (Part.Argument < 0 ? Count : 0);
    return Index >= 0 && Index < Count ? std::optional<unsigned>(Index)
                                       : std::nullopt;
  }

  Value scalar(const Source &Part, uint64_t Bits = 64) const {
    if (!Part.Member.empty())
      return M.Mem.load({addressOf(Part), Bits});
    return indexOf(Part) ? C.Arguments[*indexOf(Part)] : unknown();
  }

  /// The address of a dim3.
  Value shape(const Source &Part) const {
    if (!Part.Member.empty())
      return addressOf(Part);
    if (!indexOf(Part) || typeOf(Part)->isRecordType())
      return scalar(Part);
    Value Address = M.T.addressOf(M.Mem.create(Object::Local, 96));
    for (int Axis = 0; Axis < 3; ++Axis)
      M.Mem.store({Address, 32, Axis * 32ULL}, scalar({Part.Argument + Axis}));
    return Address;
  }

  QualType typeOf(const Source &Part) const {
    return C.Callee.Decl->getParamDecl(*indexOf(Part))->getType();
  }

private:
  Value addressOf(const Source &Part) const {
    if (!indexOf(Part))
      return unknown();
    ASTContext &Context = M.U.Context;
    QualType Type = typeOf(Part)->getPointeeType();
    uint64_t Offset = 0;
    for (StringRef Name : llvm::split(Part.Member, '.')) {
      const RecordDecl *Record =
          Type.isNull() ? nullptr : Type->getAsRecordDecl();
      const auto *Field = Record && !Record->isInvalidDecl()
                              ? Record->lookup(&Context.Idents.get(Name))
                                    .find_first<ValueDecl>()
                              : nullptr;
      if (!isa_and_present<FieldDecl, IndirectFieldDecl>(Field))
        return unknown();
      Offset += Context.getFieldOffset(Field);
      Type = Field->getType();
    }
    return M.V.offset(C.Arguments[*indexOf(Part)], Offset / 8);
  }

  Machine &M;
  const Call &C;
};

class RuntimeLaunch : public CallModel {
public:
  explicit RuntimeLaunch(const Row &Where) : Where(Where) {
    Does.Effects = Launches;
  }

  Value evaluate(Machine &M, const Call &C, CallEvaluator &) const override {
    Operands Given(M, C);
    // A graph's node is a kernel's if its type is zero.
    bool IsOtherNode =
        Where.Name.ends_with("AddNode") &&
        constantOf(M.T.within(Given.scalar({-1, "type"}, 32).T, M.Active))
            .value_or(0);
    if (M.Host && !IsOtherNode && Given.indexOf(Where.Kernel))
      launch(M, C, Given);
    return M.Setting.WantsNumbers ? M.V.constant(0) : Given.unknown();
  }

private:
  void launch(Machine &M, const Call &C, const Operands &Given) const {
    const auto *At = cast<CallExpr>(C.At);
    Value Kernel = Given.scalar(Where.Kernel);
    if (isa<Opaque>(M.T.within(Kernel.T, M.Active)) &&
        Where.Kernel.Member.empty())
      if (const FunctionDecl *Loaded =
              kernelKeptIn(At->getArg(*Given.indexOf(Where.Kernel)), M.U))
        Kernel = handleOf(M, Loaded);
    Value List = Given.scalar(Where.Arguments);
    LaunchAttributes Attributes;
    if (std::optional<unsigned> Config = Given.indexOf(Where.Grid))
      Attributes = attributesIn(M, C.Arguments[*Config],
                                Given.typeOf(Where.Grid)->getPointeeType());
    M.Host->launch(
        {At, Kernel, Given.shape(Where.Grid), Given.shape(Where.Block),
         [&](unsigned Index) { return M.Mem.load({List, 64, Index * 64ULL}); },
         Attributes.Cluster, Attributes.Overlaps});
  }

  const Row &Where;
};

} // namespace

std::unique_ptr<CallModel> modelOfLaunch(const FunctionDecl *Function) {
  StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  if (!Name.starts_with("cu") || !Function->isExternC())
    return nullptr;
  // Without a suffix such as _v2 or _ptsz.
  for (const Row &Where : Rows)
    if (Name.split('_').first == Where.Name)
      return std::make_unique<RuntimeLaunch>(Where);
  return modelOfHandleQuery(Function);
}

} // namespace cuda_warp
