// What `wgmma` and `tcgen05` read and write.

#include "analysis/pipeline/AccessRecorder.h"
#include "analysis/pipeline/Strand.h"

using namespace clang;

namespace cuda_warp {

static constexpr unsigned WarpsInGroup = WarpgroupSize / WarpSize,
                          RowsPerWarp = 16;
/// A bit for each run of 16 lanes of tensor memory.
static constexpr uint8_t AllRows = 0xff, LowerHalves = 0x55;
static constexpr uint32_t MinColumns = 32;

/// Gives the index of its last access.
unsigned AccessRecorder::readMatrix(Agent By, MatrixOperand Matrix,
                                    unsigned Rank, const ThreadSet &Callers) {
  const AddressSpace &Addresses = Own.Run.Addresses;
  uint32_t Low = startOf(Matrix.Descriptor),
           Offset = Addresses.offsetInWindow(Low);
  // A real address needs no mask, but the high bits of ours spill into the next
  // field.
  if (uint64_t Spill = SharedAddress{0, Offset - Low}.encode() / 16;
      (Matrix.Descriptor & Spill) == Spill)
    Matrix.Descriptor -= SharedAddress{Own.Rank, Offset - Low}.encode() / 16;
  std::optional<ByteRange> Whole = Addresses.variableAt(Offset);
  for (auto [Begin, Size] : rangesOf(Matrix)) {
    Begin += Offset - Low;
    // A pattern may be wider than a small operand.
    if (Whole && Begin < Whole->Begin + Whole->Size)
      Size = std::min(Size, Whole->Begin + Whole->Size - Begin);
    touchRange({.By = By, .Size = Size}, SharedAddress{Rank, Begin}.encode(),
               Callers);
  }
  return Own.Run.Code.Accesses.size() - 1;
}

Value AccessRecorder::multiplyInWarpgroup(const Instruction &I) {
  if (I.Starts.size() < 3)
    return {};
  bool ReadsA = I.Starts[1] == 1;

  unsigned ElementBytes =
      I.Name.oneOf({"e4m3", "e5m2", "s8", "u8", "b1"}).empty()
          ? (I.has("tf32") ? 4 : 2)
          : 1;
  // Only 16-bit types end with a flag for each operand in shared memory.
  auto IsTransposed = [&](unsigned FromEnd) {
    return ElementBytes == 2 &&
           constantOf(I.Sources.drop_back(FromEnd).back().T) == 1;
  };
  Value Marker = M.T.opaque(M.T.eachThread(), Imprecision::Memory);
  for (const Value &Source : I.Sources)
    Marker = M.V.dependOn(Marker, M.V.perhapsUndefined(Source));
  auto ReadA = [&](const ThreadSet &Callers, int64_t Descriptor) {
    for (unsigned Warp : llvm::seq(M.Setting.Shape.warps()))
      if (uint32_t Lanes = Callers.lanesOf(Warp))
        readMatrix(Agent::Wgmma,
                   {uint64_t(Descriptor), Warp % WarpsInGroup * RowsPerWarp,
                    RowsPerWarp, ElementBytes, IsTransposed(1)},
                   Own.Rank, ThreadSet::ofWarp(Warp, Lanes));
  };
  auto ReadB = [&](const ThreadSet &Callers, int64_t Descriptor) {
    unsigned Last =
        readMatrix(Agent::Wgmma,
                   {uint64_t(Descriptor), 0, shapeIn(I.Name.text()).N,
                    ElementBytes, IsTransposed(0)},
                   Own.Rank, Callers);
    Multiplies[Marker.T].push_back({Last, Callers});
  };
  bool IsKnown = !ReadsA || forEachNumber(I.operandAt(0), ReadA);
  if (!forEachNumber(I.operandAt(1), ReadB) || !IsKnown)
    Own.Run.Seen.Unseen = site();
  return Marker;
}

void AccessRecorder::touchColumns(Access New, unsigned Rank, uint32_t Column,
                                  const ThreadSet &Callers) {
  New.In = Space::Tensor;
  New.Address = {SharedAddress{Rank, Column & 0xffff}.encode()};
  add(New, Callers);
}

void AccessRecorder::multiplyInTensorMemory(const Instruction &I) {
  SmallVector<const Known *, 4> Operands;
  for (unsigned Position : {0, 1, 2, I.has("sp") ? 4 : 3}) {
    const Term *Given = I.operandAt(Position).T;
    if (!Given)
      return;
    Operands.push_back(dyn_cast<Known>(M.T.within(Given, M.Active)));
    if (!Operands.back()) {
      demand(Dependencies(M.T).add(Given));
      Own.Run.Seen.Unseen = site();
      return;
    }
  }
  unsigned Blocks = I.Name.detailOf("cta_group") == "2" ? 2 : 1,
           First = Own.Rank - Own.Rank % Blocks;
  StringRef Kind = I.Name.detailOf("kind");
  unsigned ElementBytes = Kind == "f16" ? 2 : Kind == "tf32" ? 4 : 1;
  Own.forEachGroup(Operands, [&](const ThreadSet &Callers, unsigned Any) {
    uint64_t D = (*Operands[0])[Any], A = (*Operands[1])[Any],
             B = (*Operands[2])[Any];
    MmaDescriptor Shape((*Operands[3])[Any]);
    unsigned Rows = Shape.M / Blocks;
    // Fewer than 128 rows are folded into the other lanes, or leave half of
    // them out.
    bool IsFolded = Rows < 128 && (Blocks == 2 || I.has("ws"));
    uint8_t Lanes =
        Rows == 128 || IsFolded ? AllRows : LowerHalves << (D >> 20 & 1);
    for (unsigned Rank : llvm::seq(First, First + Blocks)) {
      // An address in tensor memory has 32 bits, and a descriptor more.
      if (A >> 32)
        readMatrix(Agent::TensorCore,
                   {A, 0, Rows, ElementBytes, Shape.TransposesA}, Rank,
                   Callers);
      else
        touchColumns({.By = Agent::TensorCore, .Rows = Lanes, .Size = 8}, Rank,
                     A, Callers);
      readMatrix(Agent::TensorCore,
                 {B, 0, Shape.N / Blocks, ElementBytes, Shape.TransposesB},
                 Rank, Callers);
      touchColumns({.Kind = Access::Write,
                    .By = Agent::TensorCore,
                    .Rows = Lanes,
                    .Size = IsFolded ? Shape.N * Rows / 128 : Shape.N},
                   Rank, D, Callers);
    }
  });
}

void AccessRecorder::moveColumns(const Instruction &I, bool Loads) {
  for (const Value &Source : I.Sources)
    use(Source, Other);
  // Ptxas makes the first use of a loaded register wait, so code often signals
  // without `tcgen05.wait::ld`.
  Access New{.Kind = Loads ? Access::Read : Access::Write,
             .By = !Loads                    ? Agent::TensorStore
                   : Own.Run.Code.IsPedantic ? Agent::TensorLoad
                                             : Agent::Thread,
             .Size = columnsOf(I.Name)};
  if (!forEachNumber(
          I.operandAt(0), [&](const ThreadSet &Callers, int64_t Address) {
            unsigned Lane = uint32_t(Address) >> 16;
            // Kernels for a pair of blocks may count on through the peer's
            // lanes.
            if (!M.U.Options.IsPedanticOnLifetimes &&
                Lane / WarpgroupSize == Own.Rank % 2)
              Lane %= WarpgroupSize;
            for (unsigned Warp : llvm::seq(M.Setting.Shape.warps())) {
              ThreadSet Lanes = ThreadSet::ofWarp(Warp, Callers.lanesOf(Warp));
              if (Lanes.empty())
                continue;
              unsigned OwnLane = Warp % WarpsInGroup * WarpSize;
              // The hardware goes by the warp, so DeepGEMM leaves the lane at
              // zero.
              if (Lane - OwnLane >= WarpSize &&
                  (Lane >= WarpSize || M.U.Options.IsPedanticOnLifetimes))
                report(HazardKind::ForeignLanes, Lanes.first(), Lane, OwnLane);
              New.Rows = (I.has("32x32b") ? 3 : 1 << Lane / RowsPerWarp % 2)
                         << OwnLane / RowsPerWarp;
              touchColumns(New, Own.Rank, Address,
                           ThreadSet::ofWarp(Warp, 1) & Lanes);
            }
          }))
    Own.Run.Seen.Unseen = site();
}

void AccessRecorder::allocate(const Instruction &I) {
  ClusterRun &Run = Own.Run;
  const Known *Slots = Own.require(I.operandAt(0), I.At),
              *Counts = Own.require(I.operandAt(1), I.At);
  if (!Slots || !Counts || !Own.require(M.Active, I.At))
    return;
  Own.catchUp();
  ThreadSet Callers = Own.activeThreads();
  if (Callers.empty())
    return;
  unsigned Any = Callers.first();
  if (std::optional<SharedAddress> Slot = SharedAddress::decode((*Slots)[Any]);
      !Slot || !Run.Addresses.variableAt(Slot->Offset))
    return Own.stop(OrderDoubt::AccessOutOfBounds, I.At);
  auto Width = uint32_t((*Counts)[Any]);
  TensorMemory &Held = Run.Hazards->Columns[Own.Block];
  if (!std::has_single_bit(Width) || Width < MinColumns ||
      Width > TensorMemory::Columns)
    report(HazardKind::ColumnsOutOfRange, Any, Width);
  else if (Held.Relinquished &&
           Held.Relinquished->Thread / WarpSize == Any / WarpSize)
    report(HazardKind::PermitGivenUp, Any, 0, 0, Held.Relinquished);
  else if (Held.Latest && Held.Latest->Width < Width &&
           M.U.Options.IsPedanticOnLifetimes)
    report(HazardKind::WiderAllocation, Any, Width, Held.Latest->Width,
           Held.Latest->By);
  std::optional<uint32_t> First = Held.findRoom(Width);
  if (!First || Callers.warpCount() > 1)
    return Own.stop(OrderDoubt::OtherFault, I.At);
  Held.Latest =
      Held.Live[*First] = {Width, {Own.Block, Any, site(), Access::Allocate}};
  ThreadSet One = ThreadSet::range(Any, Any + 1);
  touchColumns({.Kind = Access::Allocate, .Rows = AllRows, .Size = Width},
               Own.Rank, *First, One);
  add({.Kind = Access::Publish,
       .IsScattered = true,
       .Address = {(*Slots)[Any]},
       .Size = 4,
       .Written = {.Labels = {*First}}},
      One);
  Own.demandMemory((*Slots)[Any]);
  Own.keep({Slots, 32}, M.T.constant(*First));
}

void AccessRecorder::free(const Instruction &I) {
  const Known *Places = Own.require(I.operandAt(0), I.At),
              *Counts = Own.require(I.operandAt(1), I.At);
  ThreadSet Callers = Own.activeThreads();
  if (!Places || !Counts || Callers.empty())
    return;
  if (Callers.warpCount() > 1)
    return Own.stop(OrderDoubt::OtherFault, I.At);
  unsigned Any = Callers.first();
  touchColumns(
      {.Kind = Access::Free, .Rows = AllRows, .Size = uint32_t((*Counts)[Any])},
      Own.Rank, (*Places)[Any], ThreadSet::range(Any, Any + 1));
}

} // namespace cuda_warp
