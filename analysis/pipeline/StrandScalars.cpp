// The instructions that give a number in a strand, and an unknown elsewhere.

#include "analysis/pipeline/Strand.h"

using namespace clang;

namespace cuda_warp {

/// The bits of each element that \p I moves.
static unsigned widthOf(const Instruction &I) {
  SmallVector<StringRef, 2> Types = I.Name.types();
  unsigned Width = 0;
  return Types.empty() || Types.back().ltrim("bfsu").getAsInteger(10, Width)
             ? 0
             : Width;
}

/// A register holds the low 64 bits of a wider value.
Results Strand::access(const Instruction &I) {
  StringRef Opcode = I.Name.opcode();
  unsigned Width = widthOf(I), Kept = std::min(Width, 64u);
  if (!Width || I.Sources.empty() || I.has("param") || I.has("local") ||
      baseOf(I.Sources[0].T))
    return {};
  const Value &Address = I.Sources[0];
  if (Opcode == "atom" || (Opcode == "ld" && !I.Name.isFunctionOfOperands()))
    M.mark(Progress::Poll);

  Results Loaded;
  if (Opcode == "ld") {
    for (uint64_t Index : llvm::seq(I.Destinations))
      Loaded.push_back(M.Loop && !I.Name.isFunctionOfOperands()
                           ? unknownAt(Address.T)
                           : contentOf({Address, Kept, Index * Width}));
    if (I.type())
      for (Value &Part : Loaded)
        Part = M.V.convert(Part, *I.type(), *I.type());
    return Loaded;
  }
  if (Opcode == "st") {
    for (auto [Index, Part] : llvm::enumerate(I.Sources.drop_front()))
      if (!I.has("L2") || Index + 2 < I.Sources.size())
        keep({Address, Kept, Index * Width}, Part.T);
    return {Address};
  }
  // A ticket in global memory wraps only once every block has drawn one.
  std::optional<int64_t> Counter =
      I.has("inc") ? constantOf(M.T.within(Address.T, M.Active)) : std::nullopt;
  bool DrawsTicket = Counter && !SharedAddress::decode(*Counter);
  if ((I.has("add") || DrawsTicket) && I.type() && I.Sources.size() > 1 &&
      !M.Loop)
    return {
        M.V.convert(addAtomically({Address, Kept},
                                  DrawsTicket ? M.V.constant(1) : I.Sources[1]),
                    *I.type(), *I.type())};
  Value Old = M.V.functionOf(Value(unknownAt(Address.T)), Imprecision::Memory);
  keep({Address, Kept}, Old.T);
  return {Old};
}

Results Strand::mapAddress(const Instruction &I) {
  StringRef Opcode = I.Name.opcode();
  const auto *Places = dyn_cast<Known>(M.T.within(I.Sources[0].T, M.Active));
  const auto *Ranks = dyn_cast<Known>(M.T.within(I.Sources.back().T, M.Active));
  if (!Places || !Ranks)
    return {};

  auto Map = [&](unsigned Thread) -> int64_t {
    std::optional<SharedAddress> Shared =
        SharedAddress::decode((*Places)[Thread]);
    if (Opcode == "isspacep")
      return I.has("shared")
                 ? Shared && (Shared->Rank == Rank ||
                              I.Name.detailOf("shared") == "cluster")
                 : I.has("global") && !Shared;
    if (!Shared)
      return 0;
    return Opcode == "mapa"
               ? SharedAddress{unsigned((*Ranks)[Thread]), Shared->Offset}
                     .encode()
               : Shared->Rank;
  };
  return {Places->isConstant() && Ranks->isConstant() ? M.T.constant(Map(0))
                                                      : M.T.perThread(Map)};
}

/// The lowest lane of the mask wins.
Results Strand::elect(const Instruction &I) {
  Value Lane =
      M.V.apply(Arith::TrailingZeros, I.Sources[0], M.V.constant(0), Word);
  return {Lane,
          M.V.compare(Relation::EQ, *readRegister(M, "laneid"), Lane, Word)};
}

/// Reads what cancelCluster() has written.
Results Strand::readResponse(const Instruction &I) {
  auto Field = [&](int64_t First, uint8_t Width) {
    return M.V.apply(Arith::Extract, I.Sources[0], M.V.constant(First),
                     {Width, false});
  };
  Value X = Field(0, 32);
  if (I.has("is_canceled"))
    return {M.V.truthOf(X)};
  Results Index{M.V.apply(Arith::Sub, X, M.V.constant(1), Word), Field(32, 16),
                Field(48, 16), X};
  StringRef Axis = I.Name.detailOf("get_first_ctaid");
  return Axis.empty() ? Index
                      : Results{Index[Axis == "y"   ? 1
                                      : Axis == "z" ? 2
                                                    : 0]};
}

Results Strand::execute(const Instruction &I) {
  if (!Recorder)
    return compute(I);
  Value Marks = Recorder->record(I);
  Results Out = compute(I);
  if (Out.empty() && Marks.T)
    Out = {Marks};
  for (Value &Part : Out)
    Part = M.V.dependOn(Part, Marks);
  Recorder->finish(I);
  return Out;
}

Results Strand::compute(const Instruction &I) {
  // What is also a site to judge is recorded as usual.
  const Ordering *Row = findOrdering(I.Name);
  if (I.Op && (Row || I.Op->Does == Action::Elect) &&
      !Run.Setup.Sketch.OpenSites.empty() && records(M.siteAt(I.At, I.Index)))
    executeOperation(M, I);
  if (Row)
    return order(I, *Row);
  StringRef Opcode = I.Name.opcode();
  if (Opcode == "activemask" && M.Conds.isKnown(M.Active))
    return {M.T.perThread([Active = activeThreads()](unsigned Thread) {
      return Active.lanesOf(Thread / WarpSize);
    })};
  if (I.Sources.empty())
    return {};

  if (llvm::is_contained<StringRef>({"ld", "st", "atom", "red"}, Opcode))
    return access(I);
  if (llvm::is_contained<StringRef>({"mapa", "isspacep", "getctarank"}, Opcode))
    return mapAddress(I);
  if (Opcode == "elect")
    return elect(I);
  // An exchange of unknowns has to keep where they came from.
  if (I.Op && I.Op->Rule == Contract::MaskedLanes &&
      llvm::any_of(I.Sources,
                   [&](const Value &Source) {
                     return !isa<Known>(M.T.within(Source.T, M.Active));
                   }) &&
      !baseOf(I.Sources[0].T)) {
    Results Exact = executeOperation(M, I);
    Value Mixed =
        M.V.functionOf(I.Sources, Imprecision::RunTimeValue, M.T.eachThread());
    Mixed.From |= Exchanged;
    if (Recorder && Mixed.Undefined && !Exact.empty())
      Mixed.Undefined = Exact[0].Undefined;
    return {Mixed};
  }
  if (I.Name.match("clusterlaunchcontrol.query_cancel"))
    return readResponse(I);
  if (Opcode == "mov" && widthOf(I) == 128 && I.Destinations == 1)
    return {I.Sources[0]};
  return {};
}

} // namespace cuda_warp
