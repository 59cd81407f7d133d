#include "tools/formats/LineIndex.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace cuda_warp {

static constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// Drops the first character of \p Rest and returns its UTF-16 length. A byte
/// that is not UTF-8 is one character, as in a Latin-1 file.
static unsigned takeCharacter(StringRef &Rest) {
  unsigned Bytes = std::max(
      1u, llvm::getUTF8SequenceSize(Rest.bytes_begin(), Rest.bytes_end()));
  Rest = Rest.drop_front(Bytes);
  return Bytes == 4 ? 2 : 1;
}

LineIndex::LineIndex(std::string Contents, Origin From)
    : Text(std::move(Contents)) {
  bool HidesMark = From == Origin::Disk && text().starts_with(ByteOrderMark);
  LineStarts.push_back(HidesMark ? ByteOrderMark.size() : 0);
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\n' || (Text[At] == '\r' && Text[At + 1] != '\n'))
      LineStarts.push_back(At + 1);
}

LineIndex LineIndex::ofFile(StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  return {File ? (*File)->getBuffer().str() : "", Origin::Disk};
}

TextPosition LineIndex::positionOf(size_t Offset) const {
  Offset = std::max(Offset, LineStarts.front());
  TextPosition Position;
  Position.Line =
      llvm::upper_bound(LineStarts, Offset) - LineStarts.begin() - 1;
  StringRef Before =
      line(Position.Line).take_front(Offset - LineStarts[Position.Line]);
  while (!Before.empty())
    Position.Column += takeCharacter(Before);
  return Position;
}

TextRange LineIndex::rangeOf(const Span &Bytes) const {
  return {positionOf(Bytes.Offset), positionOf(Bytes.Offset + Bytes.Length)};
}

TextRange LineIndex::rangeOf(const Remark &Said) const {
  for (const Span &Marked : Said.Ranges)
    if (Marked.File == Said.At.File && Marked.Offset == Said.At.Offset)
      return rangeOf(Marked);
  StringRef Word = text().substr(Said.At.Offset).take_while([](char C) {
    return clang::isAsciiIdentifierContinue(C) || !clang::isASCII(C);
  });
  return {positionOf(Said.At.Offset), positionOf(Said.At.Offset + Word.size())};
}

size_t LineIndex::offsetOf(TextPosition Position) const {
  if (Position.Line >= LineStarts.size())
    return Text.size();
  StringRef Rest = line(Position.Line);
  for (unsigned Column = 0; Column < Position.Column && !Rest.empty();)
    Column += takeCharacter(Rest);
  return Rest.data() - Text.data();
}

StringRef LineIndex::line(unsigned Line) const {
  return text().substr(LineStarts[Line]).take_until([](char C) {
    return C == '\n' || C == '\r';
  });
}

} // namespace cuda_warp
