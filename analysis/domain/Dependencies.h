// What terms and conditions are computed from, followed through definitions.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_DEPENDENCIES_H
#define CUDA_WARP_ANALYSIS_DOMAIN_DEPENDENCIES_H

#include "analysis/domain/Valuation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_warp {

class Dependencies {
public:
  explicit Dependencies(Terms &T) : T(T) {}

  Dependencies &add(const Term *Whole);
  Dependencies &add(Cond C);
  Dependencies &addQuestion(unsigned Asked);

  /// The inputs and the loads that were met. A load's address is followed too.
  llvm::SmallVector<Slice> Inputs, Loads;
  /// The unknowns that nothing defines.
  llvm::SmallVector<const Opaque *> Unresolved;
  llvm::SmallSetVector<int64_t, 8> Constants;
  /// Whether there was too much to follow.
  bool IsCutShort = false;

private:
  void pushQuestions(Cond C);
  void pushQuestion(unsigned Asked);
  Dependencies &follow();

  Terms &T;
  llvm::SmallVector<const Term *> Pending;
  llvm::DenseSet<const Term *> Seen;
  llvm::DenseSet<unsigned> SeenQuestions;
};

} // namespace cuda_warp

#endif
