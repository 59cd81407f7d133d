#include "tools/formats/Formats.h"
#include "tools/formats/LineIndex.h"
#include "tools/formats/Repository.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_warp {

/// The runner decodes only these, and ':' and ',' only in a property.
static std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (char C : Text)
    Escaped +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Escaped;
}
static constexpr StringLiteral InMessage = "%\r\n", InProperty = "%\r\n:,";

static void writePlace(const Remark &Said, StringRef Path, raw_ostream &Out) {
  auto [Begin, End] = LineIndex::ofFile(Said.At.File).rangeOf(Said);
  Out << formatv("file={0},line={1},endLine={2},", escape(Path, InProperty),
                 Begin.Line + 1, End.Line + 1);
  // GitHub takes columns only within one line.
  if (Begin.Line == End.Line && Begin.Column < End.Column)
    Out << formatv("col={0},endColumn={1},", Begin.Column + 1, End.Column);
}

void writeAnnotations(ArrayRef<Warning> Warnings, raw_ostream &Out) {
  std::string Root = repositoryRoot();
  auto PathOf = [&](const Span &At) {
    return pathBelow(Root, At.File).value_or(At.File);
  };
  for (const Warning &Found : Warnings) {
    std::string Message = Found.Main.Text;
    for (const Remark &Note : Found.Notes)
      Message += Note.At.File.empty()
                     ? "\n" + Note.Text
                     : formatv("\n{0}:{1}: {2}", PathOf(Note.At), Note.At.Line,
                               Note.Text)
                           .str();
    Out << (Found.IsError ? "::error " : "::warning ");
    if (!Found.Main.At.File.empty())
      writePlace(Found.Main, PathOf(Found.Main.At), Out);
    Out << "title=" << Found.Check << "::" << escape(Message, InMessage)
        << '\n';
  }
}

} // namespace cuda_warp
