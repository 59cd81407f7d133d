// Shared and global memory. Only what the order depends on has contents: shared
// memory holds what the play has stored, and global memory one guessed number.

#include "analysis/pipeline/Strand.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

/// Other blocks draw from an atomic counter too. This one gets a few numbers
/// in a row, and then ones that soon pass any bound.
static constexpr int64_t DrawsInARow = 3, DrawFactor = 16, MaxDraw = 1 << 28;

static constexpr uint64_t MaxSharedBytes = 1 << 24;

int64_t Strand::addressOf(const VarDecl *Variable) {
  return isSharedVariable(Variable)
             ? SharedAddress{Rank, Run.Addresses.offsetOf(Variable)}.encode()
             : Run.Addresses.addressOf(Variable);
}

bool Strand::holdsNumbers(const Term *Address) {
  if (Run.Given.SharedChunks.empty() && Run.Given.Regions.empty())
    return false;
  const auto *Places = dyn_cast<Known>(M.T.within(Address, M.Active));
  const ThreadSet &Users = M.Conds.possible(M.Active);
  if (!Places || Users.empty())
    return false;
  int64_t Any = (*Places)[Users.first()];
  std::optional<SharedAddress> Shared = SharedAddress::decode(Any);
  return Shared ? Run.Given.keeps(Shared->Offset)
                : Run.Given.Regions.contains(regionOf(Any));
}

const Term *Strand::unknownAt(const Term *Address) {
  const Term *Each = Address = M.T.within(Address, M.Active);
  // One reader's address is enough to say which memory is wanted. All of them
  // say which writes of the result are equal.
  if (const auto *Places = dyn_cast<Known>(Address);
      Places && M.Active != Never)
    Address = M.T.constant((*Places)[M.Conds.possible(M.Active).first()]);
  return M.T.opaque(
      Recorder && !Recorder->IsMuted ? M.T.classesOf(Each) : M.T.eachThread(),
      Imprecision::Memory, M.T.define(Definition::Loaded, {Address, Each}));
}

Value Strand::load(const Place &From) {
  Value Marks = Recorder ? Recorder->touch({Access::Read}, From) : Value();
  return M.V.dependOn(contentOf(From), Marks);
}

void Strand::store(const Place &To, const Value &Content) {
  if (Recorder)
    Recorder->touch({Access::Write}, To, Content);
  keep(To, Content.T);
}

/// Global memory is an array of words, unless it is read as one of longer ones.
const Term *Strand::guessAt(const Known &Places, const Place &From) {
  const ThreadSet &Readers = M.Conds.possible(M.Active);
  IntType Type{uint8_t(From.Bits), false};
  int64_t First = Places[Readers.first()], Region = regionOf(First);
  Run.ReadsGuess = true;
  if (Run.Setup.Input.OffsetTables.contains(Region) && From.Bits >= 32)
    return M.T.perThread([&](unsigned Thread) {
      uint64_t Byte = Places[Thread] - (Region << PointerShift);
      return Type.wrap((Byte * 8 + From.Shift) / From.Bits * Run.Setup.Guess);
    });
  if (auto Table = Run.Setup.Input.RangeTables.find(Region);
      Table != Run.Setup.Input.RangeTables.end() &&
      Table->second.Starts.contains(
          (First - (Region << PointerShift) + From.Shift / 8) %
          Table->second.Stride))
    return M.T.constant(0);
  Run.ReadsGuessedArray |= !Places.isConstant() && Readers.size() > 1;
  bool IsOfBytes = false;
  for (unsigned Thread : Readers)
    IsOfBytes |= (Places[Thread] - First) % 4 != 0;
  uint64_t Byte = IsOfBytes ? 0 : uint64_t(First + From.Shift / 8) % 4;
  return M.T.constant(Type.wrap(Run.guessedWord() >> Byte * 8));
}

const Term *Strand::contentOf(const Place &From) {
  const Term *Address = From.Address.T;
  if (From.Bits > 64 || From.Shift % 8 + From.Bits > 64 ||
      !holdsNumbers(Address))
    return unknownAt(Address);
  const auto *Places = cast<Known>(M.T.within(Address, M.Active));
  IntType Type{uint8_t(From.Bits), false};
  if (!SharedAddress::decode((*Places)[M.Conds.possible(M.Active).first()]))
    return guessAt(*Places, From);

  catchUp();
  std::array<int64_t, MaxThreads> Found{};
  std::optional<int64_t> Common;
  bool IsKnown = true, Differs = false;
  forEachGroup(Places, [&](const ThreadSet &Readers, unsigned Any) {
    std::optional<SharedAddress> Shared =
        SharedAddress::decode((*Places)[Any] + From.Shift / 8);
    int32_t Bytes = llvm::divideCeil(From.Shift % 8 + From.Bits, 8);
    std::optional<uint64_t> Content =
        Shared ? Run.Play.Memory.load(Block - Rank + Shared->Rank,
                                      Shared->Offset, Bytes)
               : std::nullopt;
    IsKnown &= Content.has_value();
    if (!IsKnown)
      return;
    add({.Kind = Step::Load,
         .Target = placeAt(Shared->Rank, Shared->Offset),
         .Bytes = Bytes,
         .Content = *Content},
        Readers);
    int64_t Number = Type.wrap(*Content >> From.Shift % 8);
    Differs |= Common.has_value() && Common != Number;
    Common = Number;
    for (unsigned Thread : Readers)
      Found[Thread] = Number;
  });
  if (!IsKnown)
    return unknownAt(M.V.offset(Address, From.Shift / 8).T);
  return Differs ? M.T.perThread([&](unsigned Thread) { return Found[Thread]; })
                 : M.T.constant(Common.value_or(0));
}

void Strand::keep(const Place &To, const Term *Content) {
  if ((Run.Given.SharedChunks.empty() && Run.Given.Regions.empty()) ||
      M.Active == Never)
    return;
  const Term *Address = M.T.within(To.Address.T, M.Active);
  const auto *Indexed = dyn_cast<Sum>(Address);
  const auto *Places = Indexed ? Indexed->Offset : dyn_cast<Known>(Address);
  if (!Places)
    return;
  if (int64_t Any = (*Places)[M.Conds.possible(M.Active).first()];
      !SharedAddress::decode(Any)) {
    Run.WritesGuessedData |= Run.Given.Regions.contains(regionOf(Any));
    return;
  }

  auto Extent = [&](unsigned Thread) {
    SharedAddress Begin =
        SharedAddress::decode((*Places)[Thread] + To.Shift / 8)
            .value_or(SharedAddress{});
    ByteRange Whole = Run.Addresses.variableAt(Begin.Offset)
                          .value_or(ByteRange{Begin.Offset, 0});
    uint32_t Bytes = Indexed
                         ? Whole.Begin + Whole.Size - Begin.Offset
                         : std::min(llvm::divideCeil(To.Shift % 8 + To.Bits, 8),
                                    MaxSharedBytes);
    return std::pair(Begin, Bytes);
  };
  ThreadSet Writers;
  for (unsigned Thread : activeThreads())
    if (auto [Begin, Bytes] = Extent(Thread);
        Run.Given.keeps(Begin.Offset, Bytes))
      Writers.insert(Thread);
  if (Writers.empty())
    return;

  const auto *Numbers = dyn_cast<Known>(M.T.within(Content, M.Active));
  bool IsKnown = Numbers && !Indexed && M.Conds.isKnown(M.Active) &&
                 To.Bits <= 64 && (To.Bits | To.Shift) % 8 == 0;
  llvm::SaveAndRestore Kept(M.Active,
                            M.Conds.both(M.Active, M.Conds.of(Writers)));
  forEachGroup({Places, IsKnown ? Numbers : Places}, [&](const ThreadSet &Group,
                                                         unsigned Any) {
    auto [Begin, Bytes] = Extent(Any);
    add({.Kind = IsKnown ? Step::Store : Step::Forget,
         .Target = placeAt(Begin.Rank, Begin.Offset),
         .Bytes = int32_t(Bytes),
         .Content = IsKnown ? uint64_t((*Numbers)[Any]) : 0},
        Group);
    if (!IsKnown)
      for (const Term *Cause : {Content, Address, M.T.boolean(M.Active)})
        if (!isa<Known>(Cause))
          Run.UnknownStores.push_back(
              {this, Cause, Begin.Offset, Begin.Offset + Bytes});
  });
}

const Term *Strand::addAtomically(const Place &Counter, const Value &Amount) {
  const auto *Amounts = dyn_cast<Known>(M.T.within(Amount.T, M.Active));
  if (!Amounts || !M.Conds.isKnown(M.Active) ||
      !holdsNumbers(Counter.Address.T)) {
    Value Old = M.V.functionOf(
        {unknownAt(Counter.Address.T), Amount, M.T.boolean(M.Active)},
        Imprecision::Memory);
    keep(Counter, Old.T);
    return Old.T;
  }

  const auto *Places = cast<Known>(M.T.within(Counter.Address.T, M.Active));
  catchUp();
  std::array<int64_t, MaxThreads> Found{};
  unsigned Bytes = Counter.Bits / 8;
  for (unsigned Thread : activeThreads()) {
    std::optional<SharedAddress> Shared =
        SharedAddress::decode((*Places)[Thread]);
    if (!Shared) {
      int64_t &Next = Run.Counters[(*Places)[Thread]];
      Found[Thread] = Next;
      Next += (*Amounts)[Thread];
      if (Next >= DrawsInARow * (*Amounts)[Thread] &&
          Next < MaxDraw / DrawFactor && Next > 0)
        Next *= DrawFactor;
      continue;
    }
    // It takes effect at once, before another strand can read the old value.
    unsigned Owner = Block - Rank + Shared->Rank;
    std::optional<uint64_t> Old =
        Run.Play.Memory.load(Owner, Shared->Offset, Bytes);
    if (!Old)
      return unknownAt(Places);
    Found[Thread] = *Old;
    Run.Play.Memory.store(Owner, Shared->Offset, Bytes,
                          *Old + (*Amounts)[Thread]);
    Run.HasAtomics = true;
  }
  return M.T.perThread([&](unsigned Thread) { return Found[Thread]; });
}

} // namespace cuda_warp
