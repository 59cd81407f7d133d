// Operations on values: those on terms, with provenance carried along.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_VALUES_H
#define CUDA_WARP_ANALYSIS_DOMAIN_VALUES_H

#include "analysis/domain/Terms.h"
#include "analysis/domain/Value.h"

namespace cuda_warp {

class Values {
public:
  explicit Values(Terms &T) : T(T) {}

  Value constant(int64_t Number) { return T.constant(Number); }
  Value apply(Arith Op, const Value &A, const Value &B, IntType Type);
  Value offset(const Value &Address, int64_t Bytes) {
    return Bytes ? apply(Arith::Add, Address, constant(Bytes), AddressType)
                 : Address;
  }
  Value convert(const Value &V, IntType From, IntType To) {
    return map(V, [&](const Term *Part) { return T.convert(Part, From, To); });
  }
  Value compare(Relation Rel, const Value &A, const Value &B, IntType Type,
                SourceRef Test = {});
  /// The threads for which compare() gives 1.
  Cond holds(Relation Rel, const Value &A, const Value &B, IntType Type);
  /// 0 or 1, as a condition reads \p V.
  Value truthOf(const Value &V, SourceRef Test = {}) {
    return compare(Relation::NE, V, constant(0), AddressType, Test);
  }
  Value choose(Cond If, const Value &Then, const Value &Else);
  Value within(const Value &V, Cond Care) {
    return map(V, [&](const Term *Part) { return T.within(Part, Care); });
  }

  /// Some function of \p Inputs, which also differs between \p Classes.
  Value functionOf(llvm::ArrayRef<Value> Inputs, Imprecision Why,
                   Partition Classes = nullptr);
  /// \p Result, marked as computed from \p Input too.
  Value dependOn(Value Result, const Value &Input);

  template <typename Fn> Value map(Value V, Fn Transform) {
    V.T = Transform(V.T);
    if (V.SecondReading)
      setSecondReading(V, Transform(V.SecondReading));
    return V;
  }
  static void setSecondReading(Value &V, const Term *Reading) {
    V.SecondReading = Terms::same(V.T, Reading) ? nullptr : Reading;
  }
  /// Null if no thread is left.
  const UndefinedLanes *undefinedIn(const ThreadSet &Must, const ThreadSet &May,
                                    SourceRef Shuffle) {
    ThreadSet All = Must | May;
    return All.empty() ? nullptr : T.make(UndefinedLanes{Must, All, Shuffle});
  }
  /// \p V, as a result that need not depend on what is undefined in it.
  Value perhapsUndefined(Value V) {
    if (V.Undefined && !V.Undefined->Must.empty())
      V.Undefined = undefinedIn({}, V.Undefined->May, V.Undefined->Shuffle);
    return V;
  }

private:
  Terms &T;
};

} // namespace cuda_warp

#endif
