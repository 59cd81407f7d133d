// Floating-point constants, held as their bits. Hosts compute sizes with them,
// and a test such as `beta != 0` decides which roles run.

#include "analysis/interp/Evaluator.h"

using namespace clang;

namespace cuda_warp {

using llvm::APFloat;

static constexpr auto ToNearest = APFloat::rmNearestTiesToEven;

std::optional<APFloat> Evaluator::floatIn(const Value &Bits, QualType Type) {
  if (!M.Setting.WantsNumbers || !Type->isRealFloatingType())
    return std::nullopt;
  const llvm::fltSemantics &Format = Context.getFloatTypeSemantics(Type);
  std::optional<int64_t> Number = constantOf(M.T.within(Bits.T, M.Active));
  unsigned Width = APFloat::getSizeInBits(Format);
  if (!Number || Width > 64)
    return std::nullopt;
  return APFloat(Format, llvm::APInt(64, *Number).trunc(Width));
}

std::optional<Value> Evaluator::bitsOf(const APFloat &Number) {
  llvm::APInt Bits = Number.bitcastToAPInt();
  if (!M.Setting.WantsNumbers || Bits.getBitWidth() > 64)
    return std::nullopt;
  return M.V.constant(Bits.getZExtValue());
}

std::optional<Value> Evaluator::convertFloat(const Value &V, QualType From,
                                             QualType To) {
  bool IsInexact = false;
  std::optional<APFloat> Real = floatIn(V, From);
  if (Real && To->isBooleanType())
    return M.V.constant(!Real->isZero());
  if (std::optional<IntType> Integer = Types.integerType(To); Real && Integer) {
    llvm::APSInt Whole(Integer->Width, !Integer->IsSigned);
    Real->convertToInteger(Whole, APFloat::rmTowardZero, &IsInexact);
    return M.V.constant(Integer->wrap(Whole.getZExtValue()));
  }
  if (!M.Setting.WantsNumbers || !To->isRealFloatingType())
    return std::nullopt;

  const llvm::fltSemantics &Format = Context.getFloatTypeSemantics(To);
  if (Real) {
    Real->convert(Format, ToNearest, &IsInexact);
    return bitsOf(*Real);
  }
  std::optional<IntType> Integer = Types.integerType(From);
  std::optional<int64_t> Number = constantOf(M.T.within(V.T, M.Active));
  if (!Integer || !Number)
    return std::nullopt;
  Real.emplace(Format).convertFromAPInt(llvm::APInt(64, *Number),
                                        Integer->IsSigned, ToNearest);
  return bitsOf(*Real);
}

std::optional<Value> Evaluator::combineFloats(BinaryOperatorKind Op,
                                              const Value &Left,
                                              const Value &Right,
                                              QualType Type) {
  std::optional<APFloat> A = floatIn(Left, Type), B = floatIn(Right, Type);
  if (!A || !B)
    return std::nullopt;
  switch (Op) {
  case BO_Add:
    return bitsOf(*A + *B);
  case BO_Sub:
    return bitsOf(*A - *B);
  case BO_Mul:
    return bitsOf(*A * *B);
  case BO_Div:
    return bitsOf(*A / *B);
  case BO_EQ:
    return M.V.constant(*A == *B);
  case BO_NE:
    return M.V.constant(*A != *B);
  case BO_LT:
    return M.V.constant(*A < *B);
  case BO_LE:
    return M.V.constant(*A <= *B);
  case BO_GT:
    return M.V.constant(*A > *B);
  case BO_GE:
    return M.V.constant(*A >= *B);
  default:
    return std::nullopt;
  }
}

} // namespace cuda_warp
