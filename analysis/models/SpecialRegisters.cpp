// The special registers of PTX ISA chapter 10.

#include "analysis/interp/Machine.h"

using namespace llvm;

namespace cuda_warp {

static bool isUniformRegister(StringRef Name) {
  for (StringRef Prefix :
       {"ctaid.", "nctaid.", "clusterid.", "nclusterid.", "cluster_", "gridid",
        "nsmid", "nwarpid", "is_explicit_cluster", "dynamic_smem_size",
        "total_smem_size", "aggr_smem_size", "envreg"})
    if (Name.starts_with(Prefix))
      return true;
  return false;
}

static std::optional<Value> readThreadIndex(Machine &M, char Axis) {
  const BlockShape &Shape = M.Setting.Shape;
  Terms &T = M.T;
  if (Axis == 'y')
    return Value(
        T.perThread([&](unsigned Id) { return Id / Shape.X % Shape.Y; }),
        Shape.Y > 1 ? FromYZ : FromLane);
  if (Axis == 'z')
    return Value(
        T.perThread([&](unsigned Id) { return Id / Shape.X / Shape.Y; }),
        Shape.Z > 1 ? FromYZ : FromLane);
  Value X(T.perThread([&](unsigned Id) { return Id % Shape.X; }), FromX);
  if (M.Setting.ReadsXAsLinear)
    Values::setAsWritten(
        X, std::exchange(X.T, M.linearIndex(IndexForm::ThreadId)));
  return X;
}

static std::optional<Value> readLaneMask(Terms &T, StringRef Relation) {
  return Value(T.perThread([&](unsigned Id) {
    uint32_t Own = 1u << Id % WarpSize, Below = Own - 1, Above = ~(Own | Below);
    return (Relation.contains('e') ? Own : 0) |
           (Relation.starts_with("l") ? Below : 0) |
           (Relation.starts_with("g") ? Above : 0);
  }),
               FromLane);
}

static std::optional<Value> fixedValueOf(Machine &M, StringRef Name) {
  const BlockShape &Shape = M.Setting.Shape;
  if (Name == "warpsize" || Name == "WARP_SZ")
    return M.V.constant(WarpSize);
  bool IsBlockExtent = Name.starts_with("ntid.");
  if (isUniformRegister(Name) ||
      (M.Setting.IsHost && (IsBlockExtent || registerVaries(Name)))) {
    Opaque *Index = M.T.opaque(M.T.wholeBlock(), Ignorance::RunTimeValue);
    Index->IsIndex = true;
    Index->Bound = INT32_MAX;
    return Value(Index);
  }
  if (IsBlockExtent)
    return M.V.constant(Name.back() == 'x'   ? Shape.X
                        : Name.back() == 'y' ? Shape.Y
                                             : Shape.Z);
  if (Name.starts_with("tid."))
    return readThreadIndex(M, Name.back());
  if (Name == "laneid")
    return Value(M.linearIndex(IndexForm::LaneId), FromLane);
  if (Name.consume_front("lanemask_"))
    return readLaneMask(M.T, Name);
  return std::nullopt;
}

std::optional<Value> Machine::readRegister(StringRef Name) {
  if (auto It = SpecialRegisters.find(Name); It != SpecialRegisters.end())
    return It->second;
  if (std::optional<Value> Fixed = fixedValueOf(*this, Name))
    return SpecialRegisters[Name] = *Fixed;
  if (!registerVaries(Name))
    return std::nullopt;
  // %warpid is a hardware slot, not the block-linear warp, and can change.
  return Value(T.opaque(Name == "warpid" ? T.eachWarp() : T.eachThread(),
                        Ignorance::RunTimeValue));
}

} // namespace cuda_warp
