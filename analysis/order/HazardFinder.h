// Holds each access of a play against the earlier ones.
//
// Where threads touch a few bytes each, every word remembers its last writes
// and the reads since. Copies and multiplies take whole ranges, which are few,
// and stand in a list.

#ifndef CUDA_WARP_ANALYSIS_ORDER_HAZARDFINDER_H
#define CUDA_WARP_ANALYSIS_ORDER_HAZARDFINDER_H

#include "analysis/order/Hazard.h"
#include "analysis/order/MemoryOrder.h"
#include "analysis/order/TensorMemory.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace cuda_warp {

class HazardFinder {
public:
  explicit HazardFinder(const Program &Code)
      : Order(Code), Columns(Code.Blocks), Code(Code), Shadows(Code.Blocks) {}

  /// \p Index is among the program's accesses.
  void touch(unsigned Index, unsigned Warp, uint32_t Lanes);
  /// For work that will signal an mbarrier.
  void start(const Step &Work, unsigned Warp);
  /// Once every thread has exited.
  void finish();
  /// Adds to the hazard with the same key, if there is one.
  Hazard &report(Hazard New);

  MemoryOrder Order;
  /// For each block.
  std::vector<TensorMemory> Columns;
  /// In the order of their discovery.
  std::deque<Hazard> Found;
  /// An access that may conflict with another, for some data.
  const CallPath *Doubtful = nullptr;
  /// How many records have been compared.
  uint64_t Work = 0;

private:
  /// What some lanes of one warp have done.
  struct Record {
    unsigned Index, Warp;
    uint32_t Lanes;
    Epoch When;
    /// Within a word, a bit for each byte.
    uint8_t Bytes;
  };
  struct Word {
    /// Plain writes to one byte are of equal values. Atomics stand here too.
    llvm::SmallVector<Record, 1> Writes, Reads;
  };
  static constexpr uint32_t WordBytes = 4, PageWords = 64;
  using Page = std::array<Word, PageWords>;
  struct Range {
    Record By;
    int64_t Begin, End;
    unsigned Generation;
  };
  /// The memory of one block.
  struct Shadow {
    std::map<uint32_t, Page> Pages;
    std::vector<Range> SharedRanges, TensorRanges;
    /// The last access of each agent of another block.
    llvm::MapVector<uint32_t, std::pair<Record, uint32_t>> Visitors;
  };
  /// A byte or a column.
  struct Spot {
    unsigned Owner;
    uint32_t Offset;
  };

  const Access &accessOf(const Record &Past) const {
    return Code.Accesses[Past.Index];
  }
  Accessor accessorOf(const Record &Past) const;

  // HazardFinder.cpp
  /// Narrows both to the lanes that nothing orders, if there are any.
  bool isUnordered(Record &Old, Record &New) const;
  void compare(Record Old, Record New, Spot At);
  void conflict(const Record &Old, const Record &New, Spot At);
  void suspect(Hazard &Into, const Record &Read);
  std::optional<Spot> locate(const Record &New);
  void touchAccumulators(const Record &New);
  void touchColumns(const Record &New, Spot At);
  void visit(const Record &New, Spot At);

  // Shadow.cpp
  /// Whether any of these bytes was.
  bool wasWritten(Spot At, uint32_t Size) const;
  void touchRange(const Record &New, Spot At, int64_t Begin,
                  std::vector<Range> &Ranges);
  void sweepWords(const Record &New, Spot At);
  void touchScattered(const Record &New);
  void touchBytes(const Record &New, Spot At,
                  llvm::ArrayRef<const Range *> Near);
  void read(Word &Cell, const Record &New, Spot At);
  void write(Word &Cell, const Record &New, Spot At);
  bool repeatsValue(Record Old, Record New);
  void remember(llvm::SmallVectorImpl<Record> &List, const Record &New) const;

  const Program &Code;
  std::vector<Shadow> Shadows;
  std::vector<Range> MapRanges;
  /// By access and warp.
  llvm::DenseMap<std::pair<unsigned, unsigned>, Epoch> Multiplies;
  std::map<decltype(Hazard().key()), Hazard *> ByKey;
};

} // namespace cuda_warp

#endif
