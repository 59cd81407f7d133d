#include "analysis/models/Libraries.h"
#include "analysis/interp/Machine.h"
#include "analysis/models/Instructions.h"
#include "analysis/models/Intrinsics.h"
#include "analysis/source/Names.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_warp {

/// The block that \p Function is declared for, if it is a collective method of
/// a CUB block primitive.
static std::optional<BlockShape> declaredBlockOf(const FunctionDecl *Function) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
  if (!Class || Function->getAccess() != AS_public ||
      !Function->getIdentifier() || !Class->getName().starts_with("Block") ||
      topNamespaceOf(Class) != "cub")
    return std::nullopt;

  // CUB has spelled the parameters both BLOCK_DIM_X and BlockDimX.
  BlockShape Shape{0, 1, 1};
  for (auto [Parameter, Argument] :
       zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
           Class->getTemplateArgs().asArray())) {
    std::string Name = Parameter->getName().lower();
    llvm::erase(Name, '_');
    if (Argument.getKind() != TemplateArgument::Integral)
      continue;
    unsigned Extent = Argument.getAsIntegral().getLimitedValue(MaxThreads + 1);
    if (Name == "blockdimx")
      Shape.X = Extent;
    else if (Name == "blockdimy")
      Shape.Y = Extent;
    else if (Name == "blockdimz")
      Shape.Z = Extent;
  }
  return Shape.isLaunchable() ? std::optional(Shape) : std::nullopt;
}

/// The device-wide algorithms launch their own kernels with their own shapes,
/// so there is nothing for a user to get wrong, and they are not followed.
static bool isDeviceWideAlgorithm(const FunctionDecl *Function,
                                  StringRef Library) {
  if (Library == "thrust")
    return Function->getIdentifier() && hasName(Function, "cuda_cub::*");
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  return Library == "cub" && Class && Class->getName().starts_with("Device");
}

namespace {

class BlockPrimitive : public CallModel {
public:
  explicit BlockPrimitive(BlockShape Declared) : Declared(Declared) {
    KeepsBody = true;
    Does.Operations.set(Op.Index);
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    const FunctionDecl *Method = C.Callee.Decl;
    if (!M.Top || topNamespaceOf(M.Top->Function) == topNamespaceOf(Method))
      return Evaluator.follow(C);
    bool TakesCount = llvm::any_of(Method->parameters(), [](const auto *P) {
      return P->getName() == "num_valid";
    });
    // A direct load or store has no barrier, and each thread works alone.
    bool Cooperates = (C.Callee.Operations & operationsWhere([](Contract Rule) {
                         return Rule == Contract::BlockBarrier;
                       })).any();
    PrimitiveCall Primitive{Declared, Cooperates && !TakesCount, TakesCount,
                            C.This.T ? M.Mem.load({C.This, 64})
                                     : M.V.constant(0)};
    M.record(Op, M.U.Paths.get({M.pathOf(*M.Top), C.At, Method, 1}), Primitive);
    // Inside a primitive with the wrong threads, every fault is this one again.
    bool LacksThreads = Primitive.NeedsAllThreads &&
                        M.Conds.possible(M.Active) != M.Conds.everyone();
    return Declared == M.Setting.Shape && !LacksThreads
               ? Evaluator.follow(C)
               : Evaluator.summarize(C, Imprecision::OpaqueCode);
  }

private:
  const Operation &Op = operationOf(Synthetic::BlockPrimitive);
  BlockShape Declared;
};

/// `cuda_warp::block_shape<X, Y, Z>::position()` takes the block to be that.
class StaticPosition : public CallModel {
public:
  explicit StaticPosition(BlockShape Stated) : Stated(Stated) {
    KeepsBody = true;
    Does.Operations.set(Op.Index);
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    if (Stated != M.Setting.Shape)
      M.record(Op, M.siteAt(C.At), StatedShape{Stated});
    return Evaluator.follow(C);
  }

private:
  const Operation &Op = operationOf(Synthetic::StatedShape);
  BlockShape Stated;
};

/// One half of a grid's barrier. Its body counts blocks with an atomic, which a
/// run of a few blocks cannot follow.
class GridSync : public CallModel {
public:
  explicit GridSync(StringRef Half) : Half(Half) {
    KeepsBody = true;
    Does.Effects = Orders | OrdersGrid;
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    return M.Setting.Concrete
               ? execute(M, {Mnemonic(Half), nullptr, {}, C.At})[0]
               : Evaluator.follow(C);
  }

private:
  StringRef Half;
};

/// Cooperative groups make the warps of a wide tile wait for one another with
/// atomics, in functions whose last argument is the number of warps.
class TileSync : public CallModel {
public:
  TileSync() {
    KeepsBody = true;
    Does.Operations.set(Op.Index);
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    std::optional<int64_t> Warps =
        C.Arguments.empty() ? std::nullopt : constantOf(C.Arguments.back().T);
    if (Warps > 1 && Warps <= MaxWarps && llvm::isPowerOf2_64(*Warps))
      M.record(Op, M.siteAt(C.At),
               Collective{unsigned(*Warps) * WarpSize, {}, C.Arguments.back()});
    if (M.Setting.Concrete)
      M.Setting.Concrete->noteSpin();
    return Evaluator.follow(C);
  }

private:
  const Operation &Op = operationOf(Synthetic::TileSync);
};

} // namespace

std::unique_ptr<CallModel>
modelOfLibraryFunction(const FunctionDecl *Function) {
  StringRef Library = topNamespaceOf(Function);
  StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  if (isDeviceWideAlgorithm(Function, Library))
    return modelOfComputation();
  if (std::optional<BlockShape> Declared = declaredBlockOf(Function))
    return std::make_unique<BlockPrimitive>(*Declared);
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
      Class && Library == "cuda_warp" && Class->getName() == "block_shape" &&
      Name == "position" && Class->getTemplateArgs().size() == 3) {
    auto Extent = [&](unsigned Axis) -> unsigned {
      return Class->getTemplateArgs()[Axis].getAsIntegral().getLimitedValue(
          MaxThreads);
    };
    return std::make_unique<StaticPosition>(
        BlockShape{Extent(0), Extent(1), Extent(2)});
  }
  if (Library == "cooperative_groups" &&
      (Name == "sync_grids_arrive" || Name == "sync_grids_wait"))
    return std::make_unique<GridSync>(Name.ends_with("wait") ? "grid.wait"
                                                             : "grid.arrive");
  if (Library == "cooperative_groups" &&
      (Name == "sync_warps" || Name == "sync_warps_last_releases"))
    return std::make_unique<TileSync>();
  return nullptr;
}

} // namespace cuda_warp
