#include "analysis/models/HostServices.h"
#include "analysis/interp/Layout.h"

using namespace clang;

namespace cuda_warp {

/// As on an H100 SXM, and on its smallest slice. With that, a persistent block
/// gets several tiles of a small problem.
static constexpr int64_t AllMultiprocessors = 132, FewMultiprocessors = 16;
/// The values of these enumerators in driver_types.h.
static constexpr int64_t ClusterDimensionAttribute = 4, OverlapAttribute = 6;
static constexpr int64_t MaxLaunchAttributes = 16;

static const FieldDecl *fieldOf(QualType Type, StringRef Name) {
  if (const RecordDecl *Record =
          Type.isNull() ? nullptr : Type->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields())
      if (Field->getName() == Name)
        return Field;
  return nullptr;
}

static Place placeOf(Machine &M, const Value &Record, const FieldDecl *Field) {
  Layout Types(M.U.Context);
  return {Record, Types.bitsOf(Field->getType()), Types.bitOffsetOf(Field)};
}

static std::optional<int64_t> numberIn(Machine &M, const Value &V) {
  return constantOf(M.T.within(V.T, M.Active));
}

LaunchAttributes attributesIn(Machine &M, const Value &Config, QualType Type) {
  const FieldDecl *List = fieldOf(Type, "attrs"),
                  *Size = fieldOf(Type, "numAttrs");
  if (!List || !Size)
    return {};
  QualType Attribute = List->getType()->getPointeeType();
  const FieldDecl *Id = fieldOf(Attribute, "id"),
                  *Content = fieldOf(Attribute, "val");
  // The driver's attributes are the runtime's, but for this name.
  if (!Content)
    Content = fieldOf(Attribute, "value");
  const Term *Unknown = M.T.opaque(M.T.wholeBlock(), Imprecision::RunTimeValue);
  std::optional<int64_t> Count =
      numberIn(M, M.Mem.load(placeOf(M, Config, Size)));
  if (!Id || !Content || !Count || *Count > MaxLaunchAttributes)
    return {{Unknown, Unknown, Unknown}};
  LaunchAttributes Found;
  std::array<const Term *, 3> &Extents = Found.Cluster;
  Value Next = M.Mem.load(placeOf(M, Config, List));
  for (; (*Count)-- > 0;
       Next = M.V.offset(Next, Layout(M.U.Context).strideOf(Attribute))) {
    std::optional<int64_t> Kind = numberIn(M, M.Mem.load(placeOf(M, Next, Id)));
    if (!Kind && !Extents[0])
      Extents.fill(Unknown);
    if (Kind == OverlapAttribute)
      Found.Overlaps =
          M.Mem.load({Next, 32, placeOf(M, Next, Content).Shift}).T;
    if (Kind == ClusterDimensionAttribute)
      for (auto [Axis, Extent] : llvm::enumerate(Extents))
        Extent =
            M.Mem.load({Next, 32, placeOf(M, Next, Content).Shift + Axis * 32})
                .T;
  }
  return Found;
}

/// By CUtensorMapDataType. Zero where elements are padded in shared memory.
static int64_t bitsOfElement(int64_t DataType) {
  static constexpr uint8_t Bits[] = {8,  16, 32, 32, 64, 64, 16,
                                     32, 64, 16, 32, 32, 32, 4};
  return uint64_t(DataType) < std::size(Bits) ? Bits[DataType] : 0;
}

/// Zero if it is not known.
static int64_t bytesOfBox(Machine &M, ArrayRef<Value> Arguments) {
  enum { DataType = 1, Rank = 2, Box = 6, Strides = 7, Interleave = 8 };
  enum {
    Channels = 8,
    Pixels = 9,
    Im2colInterleave = 11,
    Im2colArguments = 15
  };
  auto Argument = [&](unsigned Index) {
    return numberIn(M, Arguments[Index]).value_or(-1);
  };
  auto Element = [&](unsigned Array, uint64_t Axis) {
    return numberIn(M, M.Mem.load({Arguments[Array], 32, Axis * 32}))
        .value_or(0);
  };

  int64_t Bits = bitsOfElement(Argument(DataType));
  if (Arguments.size() == Im2colArguments)
    return Argument(Im2colInterleave) || Argument(Channels) < 0 ||
                   Argument(Pixels) < 0
               ? 0
               : uint64_t(Bits) * Argument(Channels) * Argument(Pixels) / 8;
  if (Argument(Interleave) || Argument(Rank) < 1 || Argument(Rank) > 5)
    return 0;
  for (int64_t Axis : llvm::seq(Argument(Rank))) {
    // Without interleaving, the first stride is ignored.
    int64_t Extent = Element(Box, Axis),
            Stride = Axis ? Element(Strides, Axis) : 1;
    if (Extent < 1 || Extent > 256 || Stride < 1)
      return 0;
    Bits *= llvm::divideCeil(Extent, Stride);
  }
  return Bits / 8;
}

bool encodeTensorMap(Machine &M, const CallExpr *At,
                     ArrayRef<Value> Arguments) {
  constexpr size_t Tiled = 12, Im2col = 15;
  if (At->getNumArgs() != Arguments.size() ||
      (Arguments.size() != Tiled && Arguments.size() != Im2col))
    return false;
  const CXXRecordDecl *Map =
      At->getArg(0)->getType()->getPointeeCXXRecordDecl();
  if (!Map || !Map->getIdentifier() || Map->getName() != "CUtensorMap_st")
    return false;

  ++M.TensorMaps;
  int64_t Bytes = bytesOfBox(M, Arguments);
  M.Mem.store(
      {Arguments[0], 64},
      M.V.constant(Bytes == int32_t(Bytes) ? TensorMapMark | Bytes : 0));
  return true;
}

/// What \p C writes through its first argument, as far as that is known.
static SmallVector<std::pair<Place, int64_t>> answersTo(Machine &M,
                                                        const Call &C) {
  const FunctionDecl *Function = C.Callee.Decl;
  StringRef Name = Function->getName();
  ArrayRef<Value> Arguments = C.Arguments.take_front(Function->getNumParams());
  if (Arguments.size() < 2)
    return {};
  Place Result{Arguments[0], 32};
  int64_t Multiprocessors =
      M.HasShrunkSizes ? FewMultiprocessors : AllMultiprocessors;

  // Each with its cudaDeviceAttr, and its member in cudaDeviceProp.
  const std::tuple<int64_t, StringRef, int64_t> Properties[] = {
      {1, "maxThreadsPerBlock", MaxThreads},
      {10, "warpSize", WarpSize},
      {16, "multiProcessorCount", Multiprocessors},
      {38, "l2CacheSize", 50 << 20},
      {39, "maxThreadsPerMultiProcessor", 2 * MaxThreads}};
  SmallVector<std::pair<Place, int64_t>> Answers;
  for (auto [Attribute, Member, Number] : Properties) {
    if (Name.ends_with("DeviceGetAttribute") &&
        numberIn(M, Arguments[1]) == Attribute)
      Answers.push_back({Result, Number});
    if (const FieldDecl *Field = fieldOf(
            Function->getParamDecl(0)->getType()->getPointeeType(), Member);
        Field && (Name.starts_with("cudaGetDeviceProperties") ||
                  Name == "cudaFuncGetAttributes"))
      Answers.push_back({placeOf(M, Arguments[0], Field), Number});
  }
  // CUTLASS looks up the encoder of tensor maps, and tests that it was found.
  if ((Name.starts_with("cudaGetDriverEntryPoint") ||
       Name.starts_with("cuGetProcAddress")) &&
      baseOf(Arguments.back().T))
    return {{{Arguments.back(), 32}, 0}};
  if (Name.contains("OccupancyMaxActiveBlocksPerMultiprocessor"))
    return {{Result, 1}};
  if (Name != "cudaOccupancyMaxActiveClusters" || Arguments.size() != 3)
    return Answers;

  uint32_t Blocks = 1;
  for (const Term *Extent :
       attributesIn(M, Arguments[2],
                    Function->getParamDecl(2)->getType()->getPointeeType())
           .Cluster)
    Blocks *= Extent ? numberIn(M, Extent).value_or(0) : 1;
  if (Blocks)
    Answers.push_back({Result, Multiprocessors / Blocks});
  return Answers;
}

Value callService(Machine &M, const Call &C, CallEvaluator &Evaluator) {
  const FunctionDecl *Function = C.Callee.Decl;
  const auto *At = dyn_cast<CallExpr>(C.At);
  if (!At || !Function->isExternC())
    return Evaluator.summarize(C, Imprecision::RunTimeValue);
  if (encodeTensorMap(M, At, C.Arguments))
    return M.V.constant(0);

  SmallVector<std::pair<Place, int64_t>> Answers = answersTo(M, C);
  Value Result = Evaluator.summarize(C, Imprecision::RunTimeValue);
  for (const auto &[Where, Number] : Answers)
    M.Mem.store(Where, M.V.constant(Number));
  return Function->getReturnType()->isEnumeralType() ? M.V.constant(0) : Result;
}

std::optional<Value> roundFloat(Machine &M, const Call &C) {
  StringRef Name = C.Callee.Decl->getName();
  QualType Type = C.Callee.Decl->getReturnType();
  bool IsUp = Name.contains("ceil");
  if ((!IsUp && !Name.contains("floor")) || C.Arguments.size() != 1 ||
      !Type->isRealFloatingType())
    return std::nullopt;
  std::optional<int64_t> Bits = numberIn(M, C.Arguments[0]);
  unsigned Width = M.U.Context.getTypeSize(Type);
  if (!Bits || Width > 64)
    return std::nullopt;
  llvm::APFloat Real(M.U.Context.getFloatTypeSemantics(Type),
                     llvm::APInt(64, *Bits).trunc(Width));
  Real.roundToIntegral(IsUp ? llvm::APFloat::rmTowardPositive
                            : llvm::APFloat::rmTowardNegative);
  return M.V.constant(Real.bitcastToAPInt().getZExtValue());
}

} // namespace cuda_warp
