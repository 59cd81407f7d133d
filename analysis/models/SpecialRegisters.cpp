// The special registers of PTX ISA chapter 10.

#include "analysis/models/Instructions.h"

using namespace llvm;

namespace cuda_warp {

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
  return M.Setting.Index ? M.Setting.Index->threadX(M, X) : X;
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
  if (Name == "warpsize")
    return M.V.constant(WarpSize);
  bool IsBlockExtent = Name.starts_with("ntid.");
  if (isUniformRegister(Name) ||
      (M.Host && (IsBlockExtent || registerVaries(Name)))) {
    Opaque *Index = M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue,
                               {Definition::Input});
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
    return Value(M.T.perThread([](unsigned Id) { return Id % WarpSize; }),
                 FromLane);
  if (Name.consume_front("lanemask_"))
    return readLaneMask(M.T, Name);
  return std::nullopt;
}

std::optional<Value> readRegister(Machine &M, StringRef Name) {
  if (auto It = M.SpecialRegisters.find(Name); It != M.SpecialRegisters.end())
    return It->second;
  if (std::optional<Value> Fixed = fixedValueOf(M, Name))
    return M.SpecialRegisters[Name] = *Fixed;
  if (!registerVaries(Name))
    return std::nullopt;
  // %warpid is a hardware slot, not the block-linear warp, and can change.
  return Value(M.T.opaque(Name == "warpid" ? M.T.eachWarp() : M.T.eachThread(),
                          Imprecision::RunTimeValue));
}

unsigned effectsOfRegister(StringRef Name) {
  return (registerVaries(Name) ? Varies : 0) | (Name == "tid.x" ? ReadsX : 0);
}

} // namespace cuda_warp
