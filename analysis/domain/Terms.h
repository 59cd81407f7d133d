// Builds and combines the terms of one evaluation, and owns them.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_TERMS_H
#define CUDA_WARP_ANALYSIS_DOMAIN_TERMS_H

#include "analysis/domain/Term.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/Allocator.h"

namespace cuda_warp {

class Terms {
public:
  Terms(unsigned Threads, Conditions &Conds);

  const unsigned Threads;
  Conditions &Conds;
  /// Work done so far. A pass over all threads costs more than one step.
  uint64_t Steps = 0;

  template <typename T> T *make(const T &Value) { return new (Arena) T(Value); }
  template <typename T> llvm::ArrayRef<T> keep(llvm::ArrayRef<T> Values) {
    return Values.copy(Arena);
  }

  // Terms.cpp
  const Known *constant(int64_t Value);
  template <typename Fn> const Known *perThread(Fn ValueOf) {
    std::array<int64_t, MaxThreads> Values;
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      Values[Thread] = ValueOf(Thread);
    return known({Values.data(), Threads});
  }
  Opaque *opaque(Partition Classes, Imprecision Why,
                 const Definition &Source = {});
  /// Keeps \p Operands for as long as the terms live.
  Definition define(Definition::Form Kind,
                    llvm::ArrayRef<const Term *> Operands, IntType Type = {}) {
    return {Kind, Arith::Add, Type, Type, keep(Operands)};
  }
  const Term *addressOf(Object &Base, int64_t Offset = 0);
  /// 1 for the threads of \p Holds, and 0 for the others.
  const Term *boolean(Cond Holds);
  const Term *choose(Cond If, const Term *Then, const Term *Else);
  const Term *choose(llvm::ArrayRef<Choice::Arm> Arms);
  /// \p T without the alternatives that no thread of \p Care can hold.
  const Term *within(const Term *T, Cond Care);
  /// Any term as a Sum: missing parts are null, or zero for the offset.
  Sum split(const Term *T);
  const Term *join(const Sum &Parts);
  /// Forgets all but which threads agree. Locals that \p T points to escape.
  const Opaque *abstract(const Term *T);
  static bool same(const Term *A, const Term *B);

  // Partitions.cpp
  Partition wholeBlock() const { return Zero; }
  Partition eachWarp();
  Partition eachThread() const { return Identity; }
  Partition classesOf(const Term *T);
  Partition classesOf(Cond C);
  /// The partition in which two threads agree if they do in both.
  Partition refine(Partition A, Partition B);
  Imprecision whyUnknown(const Term *T);
  Imprecision whyUnknown(Cond C);
  /// Whether some answers put thread \p In into \p C, and leave \p Out out.
  bool maySeparate(Cond C, unsigned In, unsigned Out);

  // Arithmetic.cpp
  const Term *apply(Arith Op, const Term *A, const Term *B, IntType Type);
  const Term *convert(const Term *T, IntType From, IntType To);

  // Comparisons.cpp
  Cond compare(Relation Rel, const Term *A, const Term *B, IntType Type);
  Cond isNonZero(const Term *T) {
    return compare(Relation::NE, T, Zero, AddressType);
  }
  /// A new question that each class of threads answers alike.
  Cond ask(Partition Classes, Imprecision Why, const Definition &Meaning = {});
  /// The constants that \p T has been compared with.
  llvm::SmallVector<int64_t> constantsTestedOn(const Term *T) const;
  /// The unknowns that have low zero bits, and how many, given that no thread
  /// is in \p Impossible. This is what `assert(n % 32 == 0)` says.
  llvm::SmallVector<std::pair<const Opaque *, unsigned>>
  alignmentsWithout(Cond Impossible);

private:
  using Key = std::tuple<unsigned, const Term *, const Term *>;
  static Key keyOf(unsigned Op, IntType Type, const Term *A, const Term *B) {
    return {Op << 8 | Type.Width << 1 | Type.IsSigned, A, B};
  }

  const Known *known(llvm::ArrayRef<int64_t> Values);
  bool isTooComplex(Cond C);
  const Known *blend(const ThreadSet &If, const Known *Then, const Known *Else);
  const Known *fold(Arith Op, const Known *A, const Known *B, IntType Type);
  const Term *applyLinear(Arith Op, const Term *A, const Term *B, IntType Type);
  const Term *applyAligned(Arith Op, const Sum &A, int64_t B, IntType Type);
  Opaque *derive(Arith Op, const Term *A, const Term *B, IntType Type);
  const Term *flatten(const Term *T);
  const Term *persist(const Term *T);
  Partition classesOfOrder(const Sum &A, const Sum &B);
  Cond compareKnown(bool IsLess, const Known *A, const Known *B, IntType Type);
  Cond compareSimple(bool IsLess, const Term *A, const Term *B, IntType Type);
  Cond compareUnrelated(bool IsLess, const Term *A, const Term *B,
                        IntType Type);
  Cond liesIn(const Opaque *Value, const llvm::ConstantRange &Range,
              int64_t Constant, const Definition &Meaning);

  struct RangeTest {
    llvm::ConstantRange Range;
    Cond Holds;
    int64_t Constant;
  };

  llvm::BumpPtrAllocator Arena;
  std::array<const Known *, 256> SmallConstants{};
  std::unordered_map<int64_t, const Known *> Constants;
  llvm::DenseMap<llvm::ArrayRef<int64_t>, const Known *> Vectors;
  llvm::DenseMap<Key, const Term *> Results;
  llvm::DenseMap<Key, Cond> Comparisons;
  llvm::DenseMap<std::pair<Partition, Partition>, Partition> Refined;
  llvm::DenseMap<Cond, Partition> CondClasses;
  llvm::DenseMap<Cond, const Term *> Booleans;
  llvm::DenseMap<const Object *, const Opaque *> ObjectAddresses;
  llvm::DenseMap<const Term *, llvm::SmallVector<RangeTest, 1>> RangeTests;
  const Known *Zero, *Identity, *Warps = nullptr;
};

} // namespace cuda_warp

#endif
