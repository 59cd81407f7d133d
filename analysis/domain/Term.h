// What the evaluator knows of a scalar, for all threads at once.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_TERM_H
#define CUDA_WARP_ANALYSIS_DOMAIN_TERM_H

#include "analysis/domain/Conditions.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Casting.h"
#include "llvm/Support/MathExtras.h"

namespace cuda_warp {

struct Object;

struct Term {
  enum class Form : uint8_t { Known, Opaque, Sum, Choice } Kind;
};

/// An integer for each thread. Equal ones are the same object.
struct Known : Term {
  int64_t Min, Max;
  /// Null when all threads hold the same value.
  const int64_t *PerThread = nullptr;
  mutable const Known *Classes = nullptr;

  bool isConstant() const { return !PerThread; }
  int64_t operator[](unsigned Thread) const {
    return PerThread ? PerThread[Thread] : Min;
  }
  static bool classof(const Term *T) { return T->Kind == Form::Known; }
};

/// A partition of the block: each thread holds the lowest id of its class.
using Partition = const Known *;

/// A value that is not known, but is equal within each class of threads.
struct Opaque : Term {
  Imprecision Why;
  /// An assertion may raise it later.
  mutable uint8_t LowZeroBits = 0;
  /// Built from block indices, which are taken not to overflow or go negative.
  bool IsIndex = false;
  /// When not negative, the value lies in [0, Bound].
  int32_t Bound = -1;
  /// For a lane mask: the threads that it names.
  Cond Members = Never;
  Partition Classes;
  Definition Source;

  static bool classof(const Term *T) { return T->Kind == Form::Opaque; }
};

/// Base + Symbol + Offset, where Base or Symbol may be absent. Threads that
/// agree on Symbol and differ in Offset hold different values.
struct Sum : Term {
  Object *Base;
  const Opaque *Symbol;
  const Known *Offset;
  /// The bytes of Base that the array behind this pointer spans, if any does.
  uint32_t ArrayBegin = 0, ArrayEnd = 0;

  static bool classof(const Term *T) { return T->Kind == Form::Sum; }
};

/// One of a few terms, by conditions that exclude each other.
struct Choice : Term {
  struct Arm {
    Cond When;
    const Term *Value;
  };
  llvm::ArrayRef<Arm> Arms;

  static bool classof(const Term *T) { return T->Kind == Form::Choice; }
};

inline std::optional<int64_t> constantOf(const Term *T) {
  const auto *K = llvm::dyn_cast<Known>(T);
  return K && K->isConstant() ? std::optional(K->Min) : std::nullopt;
}

/// How many of its lowest bits are sure to be zero, up to 31.
unsigned lowZeroBitsOf(const Term *T);

inline Object *baseOf(const Term *T) {
  const auto *S = llvm::dyn_cast<Sum>(T);
  return S ? S->Base : nullptr;
}

} // namespace cuda_warp

#endif
