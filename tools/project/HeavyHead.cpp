#include "tools/project/HeavyHead.h"
#include "tools/project/Archive.h"
#include "tools/project/Directives.h"
#include "tools/project/Precompiled.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_warp {
namespace {

/// Below this, an image saves less than the shared prelude does.
constexpr uint64_t HeavyBytes = 1 << 20;

/// Adds up the headers that an #include reads for the first time. Conditionals
/// are ignored, and so is the C++ library.
class Scale {
public:
  Scale(const Unit &Source, IncludeScanner &Scanner) : Scanner(Scanner) {
    for (auto [Flag, Value] : zip(Source.Flags, drop_begin(Source.Flags)))
      if (is_contained({"-I", "-iquote", "-isystem", "-idirafter"}, Flag))
        Folders.push_back(Value);
  }

  uint64_t weigh(StringRef Header) {
    uint64_t Bytes = add(Header, "/");
    while (!Pending.empty()) {
      std::string File = Pending.pop_back_val();
      for (StringRef Name : Scanner.namesIn(File))
        Bytes += add(Name, sys::path::parent_path(File));
    }
    return Bytes;
  }

private:
  uint64_t add(StringRef Name, StringRef Beside) {
    if (!Names.insert(Name).second)
      return 0;
    for (StringRef Folder :
         concat<StringRef>(MutableArrayRef(Beside), Folders)) {
      std::string Path = absolutePath(Name, Folder);
      sys::fs::file_status Status;
      if (sys::fs::status(Path, Status) || !is_regular_file(Status))
        continue;
      if (!Files.insert(Status.getUniqueID()).second)
        return 0;
      Pending.push_back(std::move(Path));
      return Status.getSize();
    }
    return 0;
  }

  IncludeScanner &Scanner;
  std::vector<StringRef> Folders;
  StringSet<> Names;
  std::set<sys::fs::UniqueID> Files;
  SmallVector<std::string> Pending;
};

} // namespace

unsigned HeadWeigher::countHeavyLines(const Unit &Source,
                                      vfs::FileSystem &Files) {
  auto Main = Files.getBufferForFile(Source.File);
  if (!Main)
    return 0;
  std::vector<Directive> Lines = precompilableDirectives((*Main)->getBuffer());
  std::vector<std::string> Names;
  Names.reserve(Lines.size());
  for (const Directive &Line : Lines)
    Names.push_back(Line.Keyword == "include"
                        ? includedName(Line.Rest, Source.File, Files)
                        : Line.Keyword.str());
  // Any count is correct, so a stored one is never checked.
  std::string Key = "weight" + encode(Names) + encode(Source.Flags);
  if (std::optional<Store::Entry> Stored = Shelf.read(Key))
    return decode<unsigned>(Stored->Parts.front()).value_or(0);

  Scale Headers(Source, Scanner);
  unsigned Count = 0;
  bool IsHeavy = false;
  int Depth = 0;
  for (auto [Index, Line, Name] : enumerate(Lines, Names)) {
    if (Line.Keyword == "include")
      IsHeavy |= Headers.weigh(StringRef(Name).trim("<\">")) >= HeavyBytes;
    Depth += Line.Keyword.starts_with("if") - (Line.Keyword == "endif");
    if (!Depth && std::exchange(IsHeavy, false))
      Count = Index + 1;
  }
  if (Count)
    Shelf.write(Key, StringRef(encode(Count)));
  return Count;
}

std::optional<Head> headOf(const Unit &Source, unsigned Count,
                           vfs::FileSystem &Files) {
  auto Main = Files.getBufferForFile(Source.File);
  StringRef Text = Main ? (*Main)->getBuffer() : "";
  std::vector<Directive> Lines = precompilableDirectives(Text);
  if (!Count || Count > Lines.size())
    return std::nullopt;
  Lines.resize(Count);
  unsigned Size = Lines.back().End;
  Head Shared{SharedHeadFile.str(), "", Size, /*EndsAtStartOfLine=*/false};
  for (const Directive &Line : Lines) {
    // A macro that the unit defines must keep its place in the unit.
    if (Line.Keyword != "include" ||
        !(Line.Word == "<" || Line.Word.starts_with("\"")))
      return Head{Source.File, Text.take_front(Size).str(), Size, false};
    Shared.Text +=
        "#include " + includedName(Line.Rest, Source.File, Files) + "\n";
  }
  return Shared;
}

} // namespace cuda_warp
