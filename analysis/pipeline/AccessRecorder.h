// Lists the accesses of a strand among its steps.
//
// An access whose threads and address are known is certain. Any other is listed
// for all that it might touch: it can leave a kernel undecided, but never gives
// a warning. An instruction that orders accesses is taken to run if it might.

#ifndef CUDA_WARP_ANALYSIS_PIPELINE_ACCESSRECORDER_H
#define CUDA_WARP_ANALYSIS_PIPELINE_ACCESSRECORDER_H

#include "analysis/domain/Dependencies.h"
#include "analysis/interp/AccessWatcher.h"
#include "analysis/isa/Matrices.h"
#include "analysis/isa/MemoryOperations.h"
#include "analysis/isa/Orderings.h"
#include "analysis/models/Instructions.h"
#include "analysis/pipeline/ClusterRun.h"

namespace cuda_warp {

class AccessRecorder final : public AccessWatcher {
public:
  AccessRecorder(Strand &Own, Machine &M) : Own(Own), M(M) {}
  void start();

  /// These two give what a result has to carry: the marks of a suspect read,
  /// and for an instruction perhaps a term that stands for all its results.
  Value touch(Access New, const Place &Where, const Value &Content = {});
  Value record(const Instruction &I);
  /// After the steps of \p I.
  void finish(const Instruction &I);
  /// Before \p Next. \p Receiver is the rank that a multicast goes to.
  void useMbarrier(const Instruction &I, Ordering::Form Does, const Step &Next,
                   const ThreadSet &Callers,
                   std::optional<unsigned> Receiver = {});
  /// For the instruction in progress.
  void report(HazardKind Kind, unsigned Thread, int64_t Number = 0,
              int64_t Expected = 0, std::optional<Accessor> Earlier = {});

private:
  // AccessRecorder.cpp
  void use(const Value &Used, Use How) override;
  bool isShared(const Term *Given) override;
  void handOver(const Place &Where, bool MayWrite, Imprecision Why) override;
  bool needs(SourceRef Code) const override;
  void mute(bool Silent) override;
  const CallPath *site();
  ThreadSet certainThreads();
  /// With no other strand, accesses are listed in the order that they happen.
  bool runsAlone() const;
  /// Returns its index. Threads that only may run it get an uncertain copy.
  unsigned add(Access New, const ThreadSet &Threads);
  Value touchKnown(Access New, const Known &Places, const Value &Content);
  void touchUnknown(Access New, const Term *Address);
  void noteGlobal(Access::Form Kind, const Term *Address, const Value &Content);
  Contents contentsOf(const Value &Content);
  Value carryMarks(const Access &New, const Known &Places,
                   const ThreadSet &Threads, const Value &Content);
  void demand(Dependencies &Lacking);

  // RecordInstructions.cpp
  void orderLanes(const Instruction &I);
  void orderGroups(const Instruction &I, MemoryOperation Does);
  Value moveMatrix(const Instruction &I, bool Loads);
  Value moveScalars(const Instruction &I, MemoryOperation Does);
  /// Calls \p Visit for the active threads that give one number. Fails if \p
  /// Operand is not known.
  bool
  forEachNumber(const Value &Operand,
                llvm::function_ref<void(const ThreadSet &, int64_t)> Visit);
  void touchRange(Access New, int64_t Address, const ThreadSet &Callers);
  void copyInBulk(Access New, const Value &Address, const ThreadSet &Callers,
                  std::optional<unsigned> Receiver = {});
  void touchMap(Access New, const Value &Map, const ThreadSet &Callers);

  // RecordTensorCores.cpp
  unsigned readMatrix(Agent By, MatrixOperand Matrix, unsigned Rank,
                      const ThreadSet &Callers);
  Value multiplyInWarpgroup(const Instruction &I);
  void multiplyInTensorMemory(const Instruction &I);
  void touchColumns(Access New, unsigned Rank, uint32_t Column,
                    const ThreadSet &Callers);
  void moveColumns(const Instruction &I, bool Loads);
  void allocate(const Instruction &I);
  void free(const Instruction &I);

  Strand &Own;
  Machine &M;
  /// Set during an instruction.
  const Instruction *Current = nullptr;
  const Term *WarpSlot = nullptr;
  bool MissesEarlierKernel = false;
  llvm::DenseMap<const CallPath *, unsigned> Repeats;
  /// Two loads of one element of these need not give one value.
  llvm::SmallDenseSet<int64_t> WrittenRegions;
  /// The bytes that hold what was made of unwritten memory.
  llvm::DenseMap<int64_t, const Hazard *> MarkedBytes;
  /// The variable that each site has touched last.
  llvm::DenseMap<const CallPath *, ByteRange> Variables;
  /// The term behind the results of each `wgmma` whose accumulators have not
  /// been used, and for each warp an access of it.
  llvm::DenseMap<const Term *,
                 llvm::SmallVector<std::pair<unsigned, ThreadSet>, 4>>
      Multiplies;
};

} // namespace cuda_warp

#endif
