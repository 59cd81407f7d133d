#include "analysis/isa/Matrices.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace cuda_warp {

/// A swizzle pattern has eight rows, and a dense multiply takes 32 bytes of K.
static constexpr unsigned PatternRows = 8, DepthBytes = 32;

MatrixShape shapeIn(StringRef Text) {
  for (; !Text.empty(); Text = Text.drop_front()) {
    MatrixShape Shape;
    if (StringRef Rest = Text;
        Rest.consume_front("m") && !Rest.consumeInteger(10, Shape.M) &&
        Rest.consume_front("n") && !Rest.consumeInteger(10, Shape.N)) {
      if (Rest.consume_front("k"))
        Rest.consumeInteger(10, Shape.K);
      return Shape;
    }
  }
  return {};
}

SmallVector<ByteRange, 2> rangesOf(const MatrixOperand &Matrix) {
  auto [Descriptor, FirstRow, Rows, ElementBytes, IsTransposed] = Matrix;
  uint32_t Leading = startOf(Descriptor >> 16),
           Stride = startOf(Descriptor >> 32);
  // By bits 61 to 63. The swizzle of 32-byte units has patterns of four rows.
  static constexpr uint32_t RowBytesByMode[] = {16, 0, 128, 0, 64, 0, 32, 0};
  uint32_t RowBytes = RowBytesByMode[Descriptor >> 61];
  if (!RowBytes)
    return {{startOf(Descriptor), 16}};
  bool IsPlain = RowBytes == 16;
  unsigned RowsPerPattern =
      IsTransposed ? RowBytes / ElementBytes : PatternRows;
  unsigned Depth = IsTransposed ? DepthBytes / ElementBytes / PatternRows
                   : IsPlain    ? 2
                                : 1;
  if (IsTransposed && !IsPlain)
    std::swap(Leading, Stride);
  SmallVector<uint32_t> Patterns;
  for (unsigned Across : seq(FirstRow / RowsPerPattern,
                             divideCeil(FirstRow + Rows, RowsPerPattern)))
    for (unsigned Along : seq(Depth))
      Patterns.push_back(alignDown(startOf(Descriptor), RowBytes) +
                         Across * Stride + Along * Leading);
  sort(Patterns);
  SmallVector<ByteRange, 2> Ranges;
  for (uint32_t Begin : Patterns) {
    if (Ranges.empty() || Begin > Ranges.back().Begin + Ranges.back().Size)
      Ranges.push_back({Begin, 0});
    Ranges.back().Size = Begin + PatternRows * RowBytes - Ranges.back().Begin;
  }
  return Ranges;
}

unsigned repeatsOf(const Mnemonic &Name) {
  StringRef Word = Name.oneOf({"x2", "x4", "x8", "x16", "x32", "x64", "x128"});
  unsigned Count = 1;
  return Word.consume_front("x") && to_integer(Word, Count) ? Count : 1;
}

unsigned columnsOf(const Mnemonic &Name) {
  unsigned Each = Name.has("16x256b")   ? 8
                  : Name.has("16x128b") ? 4
                  : Name.has("16x64b")  ? 2
                                        : 1;
  return Each * repeatsOf(Name) *
         (Name.oneOf({"pack", "unpack"}).empty() ? 1 : 2);
}

} // namespace cuda_warp
