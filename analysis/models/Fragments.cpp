#include "analysis/models/Fragments.h"
#include "analysis/isa/Matrices.h"
#include "analysis/models/Instructions.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

/// \p Name is as in "__hmma_m16n16k16_ld_c_f32".
static unsigned bitsOfElement(StringRef Name, bool IsAccumulator) {
  if (Name.starts_with("__dmma"))
    return 64;
  if (IsAccumulator)
    return Name.ends_with("f16") ? 16 : 32;
  return Name.starts_with("__bmma")                          ? 1
         : Name.ends_with("4") && Name.starts_with("__imma") ? 4
         : Name.starts_with("__imma")                        ? 8
         : Name.contains("tf32")                             ? 32
                                                             : 16;
}

Value watchFragment(Machine &M, const Call &C, CallEvaluator &Evaluator) {
  enum { To, From, Stride, IsColumnMajor, Count };
  StringRef Name = C.Callee.Decl->getName();
  auto Meet = [&] {
    execute(M, {Mnemonic("wmma"), findInstruction(Mnemonic("wmma")), {}, C.At});
  };
  Meet();
  bool Stores = Name.contains("_st_c");
  std::optional<int64_t> ByColumns =
      C.Arguments.size() == Count ? constantOf(C.Arguments[IsColumnMajor].T)
                                  : std::nullopt;
  if (!ByColumns || (!Stores && !Name.contains("_ld_")))
    return Evaluator.summarize(C, Imprecision::Memory);

  MatrixShape Shape = shapeIn(Name);
  bool IsA = Name.contains("_ld_a"), IsB = Name.contains("_ld_b");
  unsigned Rows = IsB ? Shape.K : Shape.M, Columns = IsA ? Shape.K : Shape.N;
  if (*ByColumns)
    std::swap(Rows, Columns);
  uint64_t Bits = bitsOfElement(Name, !IsA && !IsB);
  // Which lane takes an element is not specified, so each gets a row.
  Value Row = M.T.perThread([&](unsigned Thread) {
    return Thread % WarpSize % std::max(Rows, 1u) * Bits;
  });
  Value Offset = M.V.apply(
      Arith::Shr, M.V.apply(Arith::Mul, Row, C.Arguments[Stride], AddressType),
      M.V.constant(3), AddressType);
  Place Matrix{M.V.apply(Arith::Add, C.Arguments[Stores ? To : From], Offset,
                         AddressType),
               Columns * Bits};
  SmallVector<Value> Rest(C.Arguments);
  Rest[Stores ? To : From] = M.V.constant(0);
  M.Latest = C.At;
  if (Stores) {
    Value Fragment = Evaluator.summarize({C.Callee, C.At, C.This, Rest},
                                         Imprecision::Memory);
    ThreadSet Owners = ThreadSet::firstLanes(Rows) & M.Conds.everyone();
    llvm::SaveAndRestore Some(M.Active,
                              M.Conds.both(M.Active, M.Conds.of(Owners)));
    M.Mem.store(Matrix,
                M.V.functionOf(Fragment, Imprecision::Memory, M.T.eachWarp()));
  } else {
    Rest[Stride] = M.Mem.load(Matrix);
    Evaluator.summarize({C.Callee, C.At, C.This, Rest}, Imprecision::Memory);
  }
  Meet();
  return M.V.constant(0);
}

} // namespace cuda_warp
