// Runs the blocks of one cluster on a witness, and plays their order.
//
// The player asks for a warp's steps as it needs them. Each role of each block
// is a strand, with an evaluator of its own, which runs ahead of the play until
// it needs what another role has stored.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_CLUSTERRUN_H
#define CUDA_WARP_ANALYSIS_PIPELINE_CLUSTERRUN_H

#include "analysis/order/Player.h"
#include "analysis/pipeline/AddressSpace.h"
#include "analysis/pipeline/Needs.h"
#include "analysis/pipeline/Outline.h"

namespace cuda_warp {

class Strand;

/// Reads whose values are followed to their use.
struct MarkedRead {
  ThreadSet Threads;
  const Hazard *Cause = nullptr;
};
/// By block, site and repeat.
using MarkedReads =
    llvm::DenseMap<std::tuple<unsigned, const CallPath *, unsigned>,
                   MarkedRead>;

/// How a run looks for hazards.
struct Watch {
  const MarkedReads *Marked = nullptr;
  Insertion Inserted;
};

struct RunSetup {
  ParsedUnit &U;
  const FunctionInfo &Kernel;
  const Outline &Sketch;
  const LaunchInput &Input;
  /// What guessed arguments and numbered memory hold.
  int64_t Guess;
  bool RunsLastCluster = false;
  uint64_t StepLimit;
  /// Absent if it looks for hangs.
  std::optional<Watch> Watches;
};

class ClusterRun {
public:
  /// Adds to \p Wanted what it lacks.
  ClusterRun(const RunSetup &Setup, Needs &Wanted);
  ~ClusterRun();

  /// At most one of these is set. With none, every thread has ended.
  std::optional<Hang> Stuck;
  std::optional<OrderDoubt> Doubt;
  /// Where a strand could not go on.
  clang::SourceLocation DoubtLoc;
  bool SeesAllSuppliers = false;
  /// Whether each open site has kept its contract, and the last block to run
  /// it.
  struct Judgement {
    bool Holds;
    unsigned Block;
  };
  llvm::DenseMap<const CallPath *, Judgement> Judged;

  // The rest is shared with the strands.
  const RunSetup Setup;
  /// What was known of the needs when the run began.
  const Needs Given;
  Needs &Wanted;
  AddressSpace Addresses;
  Program Code;
  Player Play;
  std::optional<HazardFinder> Hazards;
  uint64_t Steps = 0;

  /// Whether a run with what is wanted now would get further.
  bool lacksMore() const { return Wanted.size() != Given.size(); }
  Extents3 grid() const;
  /// What a guessed word of global memory holds, outside a table of offsets.
  int64_t guessedWord() const;
  /// The index in the grid of the first block of cluster number \p Index.
  Extents3 clusterAt(int64_t Index) const;
  int64_t clusters() const;
  /// The number in the grid of the cluster that \p Block of the program is in.
  int64_t clusterOf(unsigned Block) const;

  /// A store of something unknown to shared memory that is kept.
  struct UnknownStore {
    Strand *By;
    const Term *Content;
    uint32_t Begin, End;
  };
  std::vector<UnknownStore> UnknownStores;
  /// The next result of an atomic counter, by its address.
  llvm::DenseMap<int64_t, int64_t> Counters;
  uint32_t Tokens = 0;
  bool AssumesBytes = false, HasSpin = false, HasAtomics = false,
       WritesGuessedData = false;
  /// Whether a guessed value has been read.
  bool ReadsGuess = false;
  /// Whether each thread has read a guess of its own, which makes all alike.
  bool ReadsGuessedArray = false;

  /// What the watchers of accesses have found.
  struct Sightings {
    /// The ways in which the marked reads of each hazard are used, for some
    /// data and for all.
    llvm::DenseMap<const Hazard *, unsigned> MayUses, MustUses;
    const CallPath *OutOfBounds = nullptr, *Unseen = nullptr;
    /// Where rounds are skipped: how many accesses are known to come first.
    size_t AccessesBeforeSkip = 0;
    bool WritesOutOfBounds = false, SkipsRounds = false,
         CallsUnseenCode = false, Spins = false, HasOutput = false;
  } Seen;

private:
  void start();
  bool feed(unsigned Warp);
  bool unblock();
  void conclude();

  std::vector<std::unique_ptr<Strand>> Strands;
  std::vector<Strand *> StrandOfWarp;
  size_t MovesAtLastPoll = 0;
  unsigned IdlePolls = 0;
};

} // namespace cuda_warp

#endif
