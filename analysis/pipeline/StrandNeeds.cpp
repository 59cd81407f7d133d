// Traces an unknown that a strand needs back to where it was made.

#include "analysis/interp/Layout.h"
#include "analysis/pipeline/Strand.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

void Strand::demandMemory(int64_t Address) {
  std::optional<SharedAddress> Shared = SharedAddress::decode(Address);
  if (!Shared) {
    Run.Wanted.Regions.insert(regionOf(Address));
    return;
  }

  // The other slots of a ring lie nearby.
  uint32_t Chunk = Shared->Offset / Needs::ChunkBytes;
  Run.Wanted.SharedChunks.insert({std::max(Chunk, 1u) - 1, Chunk, Chunk + 1});
  for (auto [By, Content, Begin, End] : Run.UnknownStores)
    if (Begin <= Shared->Offset && Shared->Offset < End && !By->IsDemanding)
      By->demand(Dependencies(By->M.T).add(Content));
}

/// With numbers in place of their unknowns, these would not have been asked.
void Strand::demandLatestQuestions() {
  constexpr unsigned MaxQuestions = 16;
  unsigned Last = M.Conds.lastQuestion();
  Dependencies Lacking(M.T);
  for (unsigned Back : llvm::seq(std::min(Last, MaxQuestions)))
    Lacking.addQuestion(Last - Back);
  demand(Lacking);
}

void Strand::demand(Dependencies &Lacking) {
  llvm::SaveAndRestore Busy(IsDemanding, true);
  Needs &Wanted = Run.Wanted;
  for (const Opaque *Unknown : Lacking.Unresolved) {
    if (Unknown->Source.Origin)
      Wanted.Code.insert(Unknown->Source.Origin.as<void>());
    else if (Unknown->Why == Imprecision::EscapedLocal)
      Wanted.Code.insert_range(Escapers);
  }

  SmallVector<int64_t> Data;
  for (const Slice &Load : Lacking.Loads)
    if (const auto *Address =
            dyn_cast<Known>(cast<Opaque>(Load.Whole)->Source.Operands[0])) {
      int64_t Place = (*Address)[Threads.first()];
      if (SharedAddress::decode(Place))
        demandMemory(Place);
      else
        Data.push_back(Place);
    }

  // Nothing is guessed while more can be worked out.
  if (Wanted.size() - Wanted.guesses() !=
      Run.Given.size() - Run.Given.guesses())
    return;
  for (int64_t Place : Data)
    demandMemory(Place);
  for (const Slice &Input : Lacking.Inputs) {
    const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(
        cast<Opaque>(Input.Whole)->Source.Origin.as<ValueDecl>());
    if (Parameter)
      Wanted.Arguments.insert(
          {Parameter->getFunctionScopeIndex(), Input.First,
           std::min(Input.First + Input.Width,
                    Layout(M.U.Context).bitsOf(Parameter->getType())),
           0});
    else
      Wanted.GuessesGrid |= llvm::is_contained(Run.Setup.Input.Grid, 0);
  }
}

} // namespace cuda_warp
