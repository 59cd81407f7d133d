// Finds numbers for a launch's arguments and grid that its host code allows.
//
// It guesses the host's inputs, ragged sizes first, and works out all else from
// them. A guess is kept only if every test that involves those inputs is known
// to pass, so the search may miss a witness but does not invent one.

#ifndef CUDA_WARP_ANALYSIS_WITNESS_WITNESSSEARCH_H
#define CUDA_WARP_ANALYSIS_WITNESS_WITNESSSEARCH_H

#include "analysis/domain/Dependencies.h"
#include "analysis/witness/ArgumentPart.h"
#include "analysis/witness/LaunchPoints.h"
#include <random>
#include <set>

namespace cuda_warp {

struct Witness {
  /// One for each part that was asked for. A part without a number is data.
  std::vector<std::optional<int64_t>> Arguments;
  /// Zero for an extent that is not known.
  std::array<int64_t, 3> Grid{};
  /// What the first count in memory is, where a part points to counts.
  int64_t Count = 0;

  auto operator<=>(const Witness &) const = default;
};

/// Names one of the host's free inputs. It is null for a load that is none.
using InputKey = std::pair<const void *, uint64_t>;
InputKey keyOf(const Slice &Input);

class WitnessSearch {
public:
  /// \p Hints are numbers that the kernel tests its arguments against.
  WitnessSearch(const LaunchPoint &Point, llvm::ArrayRef<ArgumentPart> Parts,
                BlockShape Shape, llvm::ArrayRef<int64_t> Hints);

  /// Never gives one twice. The sequence is the same in every run.
  std::optional<Witness> next();

private:
  llvm::SmallVector<InputKey> keysOf(const Dependencies &Found) const;
  bool isTiedToInputs(const Dependencies &Found) const;
  void connectTests();

  int64_t guess();
  bool isAllowed(Cond C, Valuation &Numbered, llvm::DenseMap<Cond, bool> &Seen);
  std::optional<Witness> complete(Valuation &Numbered);

  const LaunchPoint &Point;
  llvm::ArrayRef<ArgumentPart> Parts;
  BlockShape Shape;
  Terms &T;
  /// The host's term for each part, and whether the inputs bear on it.
  llvm::SmallVector<std::pair<const Term *, bool>> Passed;
  /// What is guessed, and the questions of the host that involve any of it.
  llvm::SetVector<InputKey> Inputs;
  llvm::DenseSet<unsigned> Tests;
  llvm::SmallSetVector<int64_t, 8> Tested;
  std::mt19937 Random;
  unsigned Guesses = 0;
  uint64_t Work = 0;
  std::set<Witness> Given;
};

} // namespace cuda_warp

#endif
