#include "analysis/witness/WitnessRun.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_warp {

/// Each pointer to counts gets addresses of its own, which differ in these
/// bits.
static constexpr unsigned RegionShift = 44;
static constexpr int64_t MaxCount = 1 << 26;
static constexpr uint64_t WitnessSteps = 1'000'000;
static constexpr unsigned WitnessUnrollFactor = 32;

WitnessRun::WitnessRun(ParsedUnit &U, const Launch &L, BlockShape Shape,
                       ArrayRef<ArgumentPart> Parts, const Witness &Given,
                       BlockIndex Block)
    : FirstCount(Given.Count), Input{.Block = Block} {
  Launch Numbered = L;
  for (auto [Part, Number] : zip(Parts, Given.Arguments)) {
    if (!Number)
      continue;
    if (Part.PointsToCounts)
      Memory.push_back({&Part});
    else
      Input.Numbers.push_back({Part.Name, *Number});
    Numbered.Known.push_back({Part.Parameter, Part.Begin, Part.End,
                              Part.PointsToCounts
                                  ? int64_t(Memory.size()) << RegionShift
                                  : *Number});
  }
  for (auto [Axis, Index, Extent] : zip(StringRef("xyz"), Block, Given.Grid)) {
    Registers.emplace_back(std::string("ctaid.") + Axis, Index);
    if (Extent)
      Registers.emplace_back(std::string("nctaid.") + Axis, Extent);
  }
  Result = std::make_unique<Run>(U, Numbered,
                                 Scenario{.Shape = Shape,
                                          .StepLimit = WitnessSteps,
                                          .UnrollFactor = WitnessUnrollFactor,
                                          .Registers = Registers,
                                          .Globals = this});
}

WitnessRun::Counts *WitnessRun::countsAt(int64_t Address) {
  uint64_t Region = (Address >> RegionShift) - 1;
  return Region < Memory.size() ? &Memory[Region] : nullptr;
}

void WitnessRun::noteStore(const Term *Address) {
  const auto *Parts = dyn_cast<Sum>(Address);
  if (const auto *Fixed = dyn_cast<Known>(Parts ? Parts->Offset : Address))
    if (Counts *Region = countsAt(Fixed->Max))
      Region->IsWritten = true;
}

const Term *WitnessRun::load(Machine &M, const Place &From) {
  const auto *Addresses = dyn_cast<Known>(M.T.within(From.Address.T, M.Active));
  const ThreadSet &Readers = M.Conds.possible(M.Active);
  if (!Addresses || From.Shift || From.Bits < 16 || Readers.empty() ||
      !dissenters(Readers, M.T.classesOf(Addresses), WarpSize).empty())
    return nullptr;
  int64_t First = (*Addresses)[Readers.first()];
  Counts *Region = countsAt(First);
  if (!Region || Region->IsWritten)
    return nullptr;
  int64_t Origin = *(Region->FirstRead = Region->FirstRead.value_or(First));
  auto CountAt = [&](int64_t Address) {
    int64_t Place = 1 + (Address - Origin) / int64_t(From.Bits / 8);
    return std::clamp<int64_t>(std::clamp<int64_t>(Place, 0, MaxCount) *
                                   FirstCount,
                               0, MaxCount) &
           int64_t(maskTrailingOnes<uint64_t>(From.Bits - 1));
  };

  clang::QualType Element = Region->Pointer->Type->getPointeeType();
  int64_t Stride = Layout(M.U.Context).strideOf(Element);
  SmallVector<std::pair<int64_t, std::string>> Read;
  for (unsigned Thread : firstOfEachClass(Readers, M.T.classesOf(Addresses))) {
    int64_t Address = (*Addresses)[Thread],
            Offset = Address & ((1LL << RegionShift) - 1);
    std::optional<Scalar> Count = scalarAt(
        {formatv("{0}[{1}]", Region->Pointer->Name, Offset / Stride), Element},
        Offset % Stride * 8, M.U.Context);
    if (countsAt(Address) != Region || !Count || Count->Type->isPointerType())
      return nullptr;
    Read.emplace_back(Address, Count->Name);
  }
  for (auto &[Address, Name] : Read)
    if (Named.insert(Address).second)
      Input.Numbers.push_back({Name, CountAt(Address)});
  return M.T.perThread([&](unsigned Thread) {
    return CountAt(Readers.contains(Thread) ? (*Addresses)[Thread] : First);
  });
}

bool WitnessRun::hangsOnDataAlone(Cond C) const {
  Machine &M = Result->M;
  return all_of(M.Conds.partsOf(C).Questions, [&](unsigned Asked) {
    const Question &Open = M.Conds.question(Asked);
    Dependencies Found(M.T);
    Found.addQuestion(Asked);
    return Open.Kind == Question::Election ||
           (rankOf(Open.Why) <= rankOf(Imprecision::Memory) &&
            !Found.Inputs.empty());
  });
}

bool WitnessRun::isAllowed() const {
  return all_of(Result->M.Traps, [&](Cond Failing) {
    return Result->M.Conds.certain(Failing).empty() &&
           hangsOnDataAlone(Failing);
  });
}

} // namespace cuda_warp
