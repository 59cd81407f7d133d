// Converts between byte offsets and the positions that LSP and SARIF use.

#ifndef CUDA_WARP_TOOLS_FORMATS_LINEINDEX_H
#define CUDA_WARP_TOOLS_FORMATS_LINEINDEX_H

#include "tools/unit/Result.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cuda_warp {

/// Both count from zero; the column is in UTF-16 code units.
struct TextPosition {
  unsigned Line = 0, Column = 0;
};

/// The end is exclusive.
struct TextRange {
  TextPosition Begin, End;
};

class LineIndex {
public:
  /// Editors hide the byte-order mark of a file that they load, so it takes up
  /// no column there. One that an editor sends in its text does.
  enum class Origin { Disk, Editor };

  LineIndex(std::string Text, Origin From);
  /// A file that cannot be read is empty.
  static LineIndex ofFile(llvm::StringRef Path);

  TextPosition positionOf(size_t Offset) const;
  TextRange rangeOf(const Span &Bytes) const;
  /// What to underline: the remark's own range, or else the word at its place.
  TextRange rangeOf(const Remark &Said) const;
  /// A position past the end of its line or of the text means that end.
  size_t offsetOf(TextPosition Position) const;
  /// The line without its terminator.
  llvm::StringRef line(unsigned Line) const;
  llvm::StringRef text() const { return Text; }

private:
  std::string Text;
  std::vector<size_t> LineStarts;
};

} // namespace cuda_warp

#endif
