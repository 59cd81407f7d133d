// Operations on values: those on terms, with provenance carried along.

#ifndef CUDA_WARP_ANALYSIS_INTERP_VALUES_H
#define CUDA_WARP_ANALYSIS_INTERP_VALUES_H

#include "analysis/interp/Terms.h"
#include "analysis/interp/Value.h"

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
                const clang::Expr *Test = nullptr);
  /// 0 or 1, as a condition reads \p V.
  Value truthOf(const Value &V, const clang::Expr *Test = nullptr) {
    return compare(Relation::NE, V, constant(0), AddressType, Test);
  }
  Value choose(Cond If, const Value &Then, const Value &Else);
  Value within(const Value &V, Cond Care) {
    return map(V, [&](const Term *Part) { return T.within(Part, Care); });
  }

  /// Some function of \p Inputs, which also differs between \p Classes.
  Value functionOf(llvm::ArrayRef<Value> Inputs, Ignorance Why,
                   Partition Classes = nullptr);
  /// \p Result, marked as computed from \p Input too.
  Value dependOn(Value Result, const Value &Input);

  template <typename Fn> Value map(Value V, Fn Transform) {
    V.T = Transform(V.T);
    if (V.AsWritten)
      setAsWritten(V, Transform(V.AsWritten));
    return V;
  }
  static void setAsWritten(Value &V, const Term *AsWritten) {
    V.AsWritten = Terms::same(V.T, AsWritten) ? nullptr : AsWritten;
  }
  const UndefinedLanes *undefinedIn(const ThreadSet &Threads,
                                    const CallPath *Shuffle) {
    return Threads.empty() ? nullptr : T.make(UndefinedLanes{Threads, Shuffle});
  }

private:
  Terms &T;
};

} // namespace cuda_warp

#endif
