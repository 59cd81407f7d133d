// One block of a kernel, evaluated and judged with the numbers of a witness.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_WITNESSRUN_H
#define CUDA_WARP_ANALYSIS_WITNESS_WITNESSRUN_H

#include "analysis/kernel/Run.h"
#include "analysis/witness/WitnessSearch.h"

namespace cuda_warp {

using BlockIndex = std::array<int64_t, 3>;

class WitnessRun : KnownMemory {
public:
  WitnessRun(ParsedUnit &U, const Launch &L, BlockShape Shape,
             llvm::ArrayRef<ArgumentPart> Parts, const Witness &Given,
             BlockIndex Block);

  Run &result() const { return *Result; }
  /// Whether the kernel's assertions and assumptions let the witness through.
  bool isAllowed() const;
  /// Whether only data, and no number that was lost on the way, decides \p C.
  bool hangsOnDataAlone(Cond C) const;
  /// The arguments, and the counts that were loaded.
  const WitnessInput &input() const { return Input; }

private:
  /// The memory behind a pointer. It holds a rising sequence, which serves as
  /// counts and as offsets.
  struct Counts {
    const ArgumentPart *Pointer;
    std::optional<int64_t> FirstRead;
    bool IsWritten = false;
  };
  Counts *countsAt(int64_t Address);
  const Term *load(Machine &M, const Place &From) override;
  void noteStore(const Term *Address) override;

  int64_t FirstCount;
  std::vector<Counts> Memory;
  llvm::DenseSet<int64_t> Named;
  std::vector<std::pair<std::string, int64_t>> Registers;
  WitnessInput Input;
  std::unique_ptr<Run> Result;
};

} // namespace cuda_warp

#endif
