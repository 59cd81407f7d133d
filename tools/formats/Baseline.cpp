#include "tools/formats/Baseline.h"
#include "tools/formats/LineIndex.h"
#include "tools/formats/Repository.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace cuda_warp {

void addFingerprints(MutableArrayRef<Warning> Warnings) {
  std::string Root = Warnings.empty() ? "" : repositoryRoot();
  std::map<std::string, LineIndex> Files;
  StringMap<unsigned> Occurrences;
  for (Warning &Found : Warnings) {
    const Span &At = Found.Main.At;
    if (!Files.contains(At.File))
      Files.emplace(At.File, LineIndex::ofFile(At.File));
    const LineIndex &Lines = Files.at(At.File);
    std::string Code = Lines.line(Lines.positionOf(At.Offset).Line).str();
    llvm::erase_if(Code, isSpace);
    std::string Hash =
        utohexstr(xxh3_64bits(join_items(
                      "\n", Found.Check,
                      pathBelow(Root, At.File).value_or(At.File), Code)),
                  /*LowerCase=*/true, /*Width=*/16);
    Found.Fingerprint = Hash + ":" + utostr(++Occurrences[Hash]);
  }
}

Baseline::Baseline(ArrayRef<Warning> Warnings) {
  std::string Root = Warnings.empty() ? "" : repositoryRoot();
  for (const Warning &Found : Warnings) {
    if (Found.IsAboutWholeFile)
      continue;
    const std::string &File = Found.Main.At.File;
    std::string Line = join_items(" ", pathBelow(Root, File).value_or(File),
                                  Found.Check + ":", Found.Main.Text);
    llvm::replace(Line, '\n', ' ');
    Descriptions[Found.Fingerprint] = Line;
  }
}

bool Baseline::accepts(const Warning &Found) const {
  return !Found.IsAboutWholeFile && Descriptions.contains(Found.Fingerprint);
}

Expected<Baseline> Baseline::read(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read the baseline '" + Path +
                             "': " + File.getError().message() +
                             "; --write-baseline makes one");
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  const Regex Form("^[0-9a-f]{16}:[0-9]+$");
  Baseline Result({});
  unsigned Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    StringRef Word = getToken(Line).first;
    if (Word.empty() || Word.starts_with("#"))
      continue;
    if (!Form.match(Word))
      return createStringError("'" + Path + "' is not a baseline: line " +
                               Twine(Number) +
                               " does not start with a fingerprint");
    Result.Descriptions[Word.str()];
  }
  return Result;
}

Error Baseline::checkReplaceable(StringRef Path) {
  return sys::fs::exists(Path) ? read(Path).takeError() : Error::success();
}

std::string Baseline::text() const {
  // In the order of the files, so that two branches' changes merge.
  std::set<std::pair<StringRef, StringRef>> Lines;
  for (const auto &[Fingerprint, Description] : Descriptions)
    Lines.emplace(Description, Fingerprint);
  std::string Text = "# Findings that cuda-warp-lint --baseline accepts. Only "
                     "the first word of a line is read.\n";
  for (auto [Description, Fingerprint] : Lines)
    Text += (Fingerprint + " " + Description + "\n").str();
  return Text;
}

} // namespace cuda_warp
