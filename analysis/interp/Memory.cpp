#include "analysis/interp/Memory.h"

using namespace llvm;

namespace cuda_warp {

/// A local array is indexed thread by thread up to this many distinct places.
static constexpr unsigned MaxDistinctAddresses = 32;
/// A larger object in outside memory is data.
static constexpr uint64_t MaxOutsideBits = 1'024;

Object &Memory::create(Object::Space Kind, uint64_t Bits,
                       SourceRef Declaration) {
  bool IsLocal = Kind == Object::Local;
  return *new (Objects.Allocate()) Object{
      Kind,      false, false,      IsLocal ? Active : Always, depthOf(Guards),
      ++Created, Bits,  Declaration};
}

void Memory::recycle(Object &Dead, uint64_t Bits, SourceRef Declaration) {
  Dead = {Object::Local,   false,     false, Active,
          depthOf(Guards), ++Created, Bits,  Declaration};
}

Memory::Journal::~Journal() {
  M.Innermost = Outer;
  // An iteration's own objects end with it.
  erase_if(M.Exposed, [&](const Place &Where) {
    return baseOf(Where.Address.T)->Serial > Newest;
  });
}

Value Memory::slice(const Cell &Whole, uint64_t Begin, uint64_t End) {
  if (Begin == Whole.Begin && End == Whole.End)
    return Whole.Content;
  // The length tells apart two slices of an unknown that start alike.
  uint64_t Length = End - Begin, Start = Begin - Whole.Begin;
  return V.apply(Arith::Extract, Whole.Content,
                 V.constant(Length > 64 ? Start | Length << 32 : Start),
                 {uint8_t(std::min<uint64_t>(Length, 64)), false});
}

Value Memory::read(const Cells &Contents, uint64_t Begin, uint64_t End) {
  const Cell *First = firstEndingAfter(Contents, Begin);
  if (First != Contents.end() && First->Begin <= Begin && First->End >= End)
    return slice(*First, Begin, End);

  SmallVector<Value> Parts;
  Value Packed = V.constant(0);
  uint64_t Covered = 0;
  for (const Cell *Part = First; Part != Contents.end() && Part->Begin < End;
       ++Part, ++T.Steps) {
    uint64_t From = std::max(Begin, Part->Begin), To = std::min(End, Part->End);
    Parts.push_back(slice(*Part, From, To));
    if (End - Begin > 64 || !isa<Known>(Parts.back().T))
      continue;
    Covered += To - From;
    Value Bits = V.convert(Parts.back(), {}, {uint8_t(To - From), false});
    Packed =
        V.apply(Arith::Or, Packed,
                V.apply(Arith::Shl, Bits, V.constant(From - Begin), {}), {});
  }
  if (Covered == End - Begin)
    return Packed;
  for (const Value &Part : Parts)
    escape(Part.T);
  return V.functionOf(Parts, Imprecision::RunTimeValue);
}

void Memory::overwrite(Object &Target, const Cell &New) {
  for (Journal *Open = Innermost; Open && Target.Serial <= Open->Newest;
       Open = Open->Outer) {
    if (!Open->Before.try_emplace(&Target, Target.Contents).second)
      break;
    T.Steps += Target.Contents.size() / 4;
  }

  Cells &Contents = Target.Contents;
  Cell *First = firstEndingAfter(Contents, New.Begin), *Last = First;
  if (Watcher && Target.Serial <= Watcher->Newest)
    for (Cell *Old = First; Old != Contents.end() && Old->Begin < New.End;
         ++Old)
      Watcher->Lost.push_back(Old->Content);
  if (First != Contents.end() && First->Begin == New.Begin &&
      First->End == New.End) {
    *First = New;
    return;
  }
  while (Last != Contents.end() && Last->Begin < New.End)
    ++Last;
  SmallVector<Cell, 3> Pieces;
  if (First != Last && First->Begin < New.Begin)
    Pieces.push_back(
        {First->Begin, New.Begin, slice(*First, First->Begin, New.Begin)});
  Pieces.push_back(New);
  if (First != Last && Last[-1].End > New.End)
    Pieces.push_back(
        {New.End, Last[-1].End, slice(Last[-1], New.End, Last[-1].End)});
  Contents.insert(Contents.erase(First, Last), Pieces.begin(), Pieces.end());
}

void Memory::write(Object &Target, Cell New, Cond When) {
  if (New.Begin >= New.End)
    return;
  // Threads that have exited will not read the old value.
  Cond Writers = T.Conds.simplify(T.Conds.both(Active, When),
                                  T.Conds.without(Target.Owners, Exited));
  const Cell *Old = firstEndingAfter(Target.Contents, New.Begin);
  if (Writers != Always) {
    // Which value a thread holds now also depends on why it wrote.
    bool IsRowDependent = New.Content.From & FromYZ;
    for (const Guard *G = Guards; depthOf(G) > Target.GuardDepth;
         G = G->Outer) {
      New.Content = V.dependOn(New.Content, G->provenance());
      G->GovernsRows |= IsRowDependent;
    }
    if (Old != Target.Contents.end() && Old->Begin < New.End)
      New.Content = V.choose(Writers, New.Content,
                             read(Target.Contents, New.Begin, New.End));
  }
  overwrite(Target, New);
}

void Memory::forEachAddress(const Term *Address, Visitor Visit) {
  if (const auto *Options = dyn_cast<Choice>(Address)) {
    for (const Choice::Arm &Arm : Options->Arms)
      if (T.Conds.both(Arm.When, Active) != Never)
        forEachAddress(Arm.Value, [&](Cond When, const Sum &Inner) {
          Visit(T.Conds.both(When, Arm.When), Inner);
        });
    return;
  }
  Sum Parts = T.split(Address);
  if (!Parts.Base || !Parts.Base->isTracked() || Parts.Symbol ||
      Parts.Offset->isConstant())
    return Visit(Always, Parts);

  const Known *Offsets = Parts.Offset;
  SmallVector<int64_t, MaxDistinctAddresses + 1> Distinct;
  for (unsigned Thread : T.Conds.possible(Active)) {
    if (!is_contained(Distinct, (*Offsets)[Thread]))
      Distinct.push_back((*Offsets)[Thread]);
    if (Distinct.size() > MaxDistinctAddresses)
      return Visit(Always, Parts);
  }
  for (int64_t Offset : Distinct) {
    Parts.Offset = T.constant(Offset);
    Visit(T.compare(Relation::EQ, Offsets, Parts.Offset, AddressType), Parts);
  }
}

/// The first bit of \p Where, if \p Address is a fixed place inside its object.
static std::optional<uint64_t> firstBit(const Sum &Address,
                                        const Place &Where) {
  if (Address.Symbol || !Address.Offset->isConstant() ||
      uint64_t(Address.Offset->Min) > Address.Base->Bits / 8)
    return std::nullopt;
  return Address.Offset->Min * 8 + Where.Shift;
}

static std::pair<uint64_t, uint64_t> reachOf(const Sum &Address) {
  if (Address.ArrayEnd)
    return {Address.ArrayBegin * 8ULL, Address.ArrayEnd * 8ULL};
  return {0, Address.Base->Bits};
}

/// Threads that read one address of a race-free program read one value.
Value Memory::unknownAt(const Value &Address, const Object *Base) {
  if (Base && Base->HasEscaped)
    return V.functionOf(Address, Imprecision::EscapedLocal, T.eachThread());
  // Some pointer into a thread's own stack may have been lost.
  if (mayHideLocal(T.whyUnknown(Address.T)) && !Base)
    return V.functionOf(Address, Imprecision::Memory, T.eachThread());
  return V.functionOf(Address, Imprecision::Memory);
}

Value Memory::load(const Place &From) {
  Value Result;
  forEachAddress(From.Address.T, [&](Cond When, const Sum &Address) {
    Value Loaded;
    if (Outside && !Address.Base) {
      Loaded = Outside->load(From);
    } else if (!Address.Base || !Address.Base->isTracked()) {
      Loaded = unknownAt(From.Address, Address.Base);
    } else if (std::optional<uint64_t> Bit = firstBit(Address, From)) {
      Loaded = read(Address.Base->Contents, *Bit, *Bit + From.Bits);
    } else {
      auto [Begin, End] = reachOf(Address);
      Loaded =
          V.functionOf({read(Address.Base->Contents, Begin, End), From.Address},
                       Imprecision::RunTimeValue);
      Loaded = V.perhapsUndefined(Loaded);
    }
    Result = Result.T ? V.choose(When, Loaded, Result) : Loaded;
  });
  if (!Result.T)
    return V.constant(0);
  Result.From |= From.Address.From & FromThread;
  return isa<Choice>(Result.T) ? V.within(Result, Active) : Result;
}

bool Memory::store(const Place &To, const Value &Content) {
  bool IsTracked = true;
  forEachAddress(To.Address.T, [&](Cond When, const Sum &Address) {
    if (!Address.Base || !Address.Base->isTracked()) {
      IsTracked &= Address.Base && Address.Base->Kind == Object::Local;
      escape(Content.T);
      if (!Address.Base)
        forgetExposed();
      if (Outside && !Address.Base)
        Outside->store(To, Content);
    } else if (std::optional<uint64_t> Bit = firstBit(Address, To)) {
      write(*Address.Base, {*Bit, *Bit + To.Bits, Content}, When);
    } else {
      auto [Begin, End] = reachOf(Address);
      escape(Content.T);
      Value Mixed = V.functionOf(
          {read(Address.Base->Contents, Begin, End), Content, To.Address},
          Imprecision::RunTimeValue);
      write(*Address.Base, {Begin, End, V.perhapsUndefined(Mixed)}, When);
    }
  });
  return IsTracked;
}

Cells Memory::contentsOf(const Place &From) {
  // Loading field by field keeps the fields of `c ? a : b` apart.
  if (const auto *Options = dyn_cast<Choice>(From.Address.T)) {
    Cells Fields = contentsOf({Options->Arms[0].Value, From.Bits});
    for (Cell &Field : Fields)
      Field.Content =
          load({From.Address, Field.End - Field.Begin, Field.Begin});
    return Fields;
  }
  const auto *Address = dyn_cast<Sum>(From.Address.T);
  std::optional<uint64_t> Bit;
  if (Address && Address->Base && Address->Base->isTracked())
    Bit = firstBit(*Address, From);
  Cells Found;
  // Byte by byte, since padding may be unknown where its neighbours are not.
  if (!Bit && Outside && From.Bits <= MaxOutsideBits &&
      Outside->holdsNumbers(From.Address.T)) {
    for (uint64_t First = 0; First < From.Bits; First += 8)
      Found.push_back({First, First + 8, load({From.Address, 8, First})});
    return Found;
  }
  if (!Bit)
    return {{0, From.Bits, load(From)}};

  const Cells &Contents = Address->Base->Contents;
  uint64_t End = *Bit + From.Bits;
  for (const Cell *Part = firstEndingAfter(Contents, *Bit);
       Part != Contents.end() && Part->Begin < End; ++Part, ++T.Steps) {
    uint64_t Low = std::max(*Bit, Part->Begin), High = std::min(End, Part->End);
    Found.push_back(
        {Low - *Bit, High - *Bit, V.within(slice(*Part, Low, High), Active)});
  }
  return Found;
}

void Memory::copy(const Place &To, const Place &From) {
  for (const Cell &Part : contentsOf(From))
    store({To.Address, Part.End - Part.Begin, Part.Begin}, Part.Content);
}

void Memory::forget(const Place &Where, const Value &Unknown) {
  for (const Cell &Part : contentsOf(Where))
    escape(Part.Content.T);
  store(Where, Unknown);
}

void Memory::expose(const Place &Where) {
  if (none_of(Exposed, [&](const Place &Old) {
        return Old.Bits == Where.Bits &&
               Terms::same(Old.Address.T, Where.Address.T);
      }))
    Exposed.push_back(Where);
}

void Memory::forgetExposed() {
  for (const Place &Where : Exposed) {
    Object &Target = *baseOf(Where.Address.T);
    uint64_t Bit = firstBit(*cast<Sum>(Where.Address.T), Where).value_or(0);
    if (Target.isTracked())
      write(Target,
            {Bit, Bit + Where.Bits,
             T.opaque(T.eachThread(), Imprecision::EscapedLocal)},
            Always);
    ++T.Steps;
  }
}

Value Memory::pointIntoArray(const Value &Address, uint64_t Bits) {
  const auto *Start = dyn_cast<Sum>(Address.T);
  // An inner array keeps the limits of the outer one, which code may walk.
  if (!Start || !Start->Base || !Start->Base->isTracked() || Start->ArrayEnd ||
      !firstBit(*Start, {}) || Start->Base->Bits > UINT32_MAX)
    return Address;
  Sum Limited = *Start;
  Limited.ArrayBegin = Start->Offset->Min;
  Limited.ArrayEnd = Limited.ArrayBegin + Bits / 8;
  Value Result = Address;
  Result.T = T.join(Limited);
  return Result;
}

Place Memory::extentOf(const Term *Pointer, uint64_t Bits) {
  const Sum &Address = *cast<Sum>(Pointer);
  if (Bits && !Address.ArrayEnd && firstBit(Address, {}))
    return {Pointer, Bits};
  auto [Begin, End] = reachOf(Address);
  return {T.addressOf(*Address.Base, Begin / 8), End - Begin};
}

} // namespace cuda_warp
