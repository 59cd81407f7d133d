// Works out terms and conditions once the inputs have numbers.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_VALUATION_H
#define CUDA_WARP_ANALYSIS_DOMAIN_VALUATION_H

#include "analysis/domain/Terms.h"

namespace cuda_warp {

/// A number for each thread, or one number for all. Empty if it is not known.
using Numbers = llvm::SmallVector<int64_t, 1>;

inline int64_t numberOf(const Numbers &All, unsigned Thread) {
  return All[All.size() == 1 ? 0 : Thread];
}

/// The bits [First, First + Width) of a term, which may be a whole struct.
struct Slice {
  const Term *Whole;
  uint64_t First = 0;
  unsigned Width = 64;
};

/// \p T, seen through the extractions of fields that made it.
Slice sliceOf(Slice Part);

class Valuation {
public:
  /// Gives numbers to a slice of an unknown that is an Input or is Loaded.
  using Inputs = std::function<Numbers(const Slice &)>;

  Valuation(Terms &T, Inputs NumbersFor)
      : T(T), NumbersFor(std::move(NumbersFor)) {}

  Numbers of(const Term *Whole) { return of(Slice{Whole}); }
  Numbers of(Slice Part);

  /// The two differ where a question has no answer.
  struct Bounds {
    ThreadSet Must, May;
  };
  Bounds of(Cond C);
  /// The threads that say yes, if that is known.
  std::optional<ThreadSet> answerTo(unsigned Asked);

  /// Counts the numbers that were computed.
  uint64_t Work = 0;

private:
  Numbers compute(const Term *Whole);
  Numbers compute(const Definition &Source);
  template <typename Fn>
  Numbers combine(const Term *Left, const Term *Right, Fn Combine);

  Terms &T;
  Inputs NumbersFor;
  unsigned Depth = 0;
  llvm::DenseMap<const Term *, Numbers> OfTerms;
  llvm::DenseMap<Cond, Bounds> OfConditions;
  llvm::DenseMap<unsigned, std::optional<ThreadSet>> Answers;
};

} // namespace cuda_warp

#endif
