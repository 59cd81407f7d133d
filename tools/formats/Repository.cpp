#include "tools/formats/Repository.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cuda_warp {

static std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

/// Returns git's output, or its complaint as an error.
static Expected<std::string> runGit(std::vector<StringRef> Arguments) {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return createStringError("git is not on PATH");
  SmallString<128> Output, Complaint;
  if (std::error_code Code = sys::fs::createTemporaryFile("git", "", Output))
    return createFileError("temporary file", Code);
  FileRemover OutputRemover(Output);
  if (std::error_code Code = sys::fs::createTemporaryFile("git", "", Complaint))
    return createFileError("temporary file", Code);
  FileRemover ComplaintRemover(Complaint);

  Arguments.insert(Arguments.begin(), "git");
  bool Failed = sys::ExecuteAndWait(*Git, Arguments, std::nullopt,
                                    {"", Output.str(), Complaint.str()}) != 0;
  auto Text = MemoryBuffer::getFile(Failed ? Complaint : Output);
  if (!Text)
    return createFileError("git's output", Text.getError());
  if (Failed)
    return createStringError("git says: " + (*Text)->getBuffer().trim());
  return (*Text)->getBuffer().str();
}

static Expected<std::string> workTreeTop() {
  Expected<std::string> Top = runGit({"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top;
  return realPath(StringRef(*Top).rtrim('\n'));
}

std::string repositoryRoot() {
  return expectedToOptional(workTreeTop()).value_or(realPath("."));
}

std::optional<std::string> pathBelow(StringRef Root, StringRef File) {
  std::string Real = realPath(File);
  StringRef Rest = Real;
  if (Rest.consume_front(Root.rtrim('/')) && Rest.consume_front("/"))
    return Rest.str();
  return std::nullopt;
}

/// Git writes an unusual path as a C string, and ends one that has a space with
/// a tab.
static std::string unquote(StringRef Path) {
  Path.consume_back("\t");
  if (!Path.consume_front("\""))
    return Path.str();
  std::string Plain;
  for (Path = Path.drop_back(); !Path.empty(); Path = Path.drop_front()) {
    unsigned Octal = 0;
    if (!Path.consume_front("\\")) {
      Plain += Path.front();
    } else if (isDigit(Path.front()) &&
               !Path.take_front(3).getAsInteger(8, Octal)) {
      Plain += static_cast<char>(Octal);
      Path = Path.drop_front(2);
    } else {
      size_t Control = StringRef("abtnvfr").find(Path.front());
      Plain += Control == StringRef::npos ? Path.front()
                                          : static_cast<char>('\a' + Control);
    }
  }
  return Plain;
}

void ChangedLines::readDiff(StringRef Diff) {
  std::string File;
  for (StringRef Line : split(Diff, '\n')) {
    if (Line.consume_front("+++ ")) {
      File = unquote(Line);
    } else if (Line.starts_with("@@ ")) {
      // "@@ -7,2 +9,3 @@", where a count of 1 is left out.
      StringRef Added = Line.split(" +").second;
      unsigned First = 0, Count = 1;
      Added.consumeInteger(10, First);
      if (Added.consume_front(","))
        Added.consumeInteger(10, Count);
      // A deletion, such as a guard's, counts against the line below it.
      if (Count == 0)
        Ranges[File].emplace_back(First + 1, First + 1);
      else
        Ranges[File].emplace_back(First, First + Count - 1);
    }
  }
}

Expected<ChangedLines> ChangedLines::since(StringRef Revision) {
  ChangedLines Changed;
  if (Error Bad = workTreeTop().moveInto(Changed.Root))
    return Bad;
  // The flags undo what a user's git configuration may do to a diff. With '>'
  // before added lines, no source text can pass for a "+++" header.
  std::string Diff, Untracked;
  if (Error Bad = runGit({"-C", Changed.Root, "diff", "--unified=0",
                          "--inter-hunk-context=0", "--no-prefix", "--no-color",
                          "--no-ext-diff", "--no-textconv", "--find-renames",
                          "--submodule=diff", "--output-indicator-new=>",
                          "--merge-base", "--end-of-options", Revision, "--"})
                      .moveInto(Diff))
    return createStringError(
        toString(std::move(Bad)) +
        "; a shallow clone needs the history back to that revision");
  Changed.readDiff(Diff);

  if (Error Bad = runGit({"-C", Changed.Root, "ls-files", "-z", "--others",
                          "--exclude-standard"})
                      .moveInto(Untracked))
    return Bad;
  for (StringRef File : split(Untracked, '\0'))
    Changed.Ranges[File].emplace_back(1, ~0u);
  return Changed;
}

bool ChangedLines::touch(StringRef File, unsigned First, unsigned Last) const {
  std::optional<std::string> Path = pathBelow(Root, File);
  return Path && any_of(Ranges.lookup(*Path), [&](auto Range) {
           return Range.first <= Last && First <= Range.second;
         });
}

bool ChangedLines::concern(const Warning &Found) const {
  // Nothing says which headers a unit with no result would have read.
  if (Found.isUnanalyzed() && Found.IsError && Found.Main.At.Offset == 0)
    return true;
  auto IsChanged = [&](const Span &Text) {
    return Found.isUnanalyzed() ? touch(Text.File, 1, ~0u)
                                : touch(Text.File, Text.Line, Text.EndLine);
  };
  auto HasChange = [&](const Remark &Said) {
    return IsChanged(Said.At) || any_of(Said.Ranges, IsChanged);
  };
  return HasChange(Found.Main) || any_of(Found.Notes, HasChange) ||
         any_of(Found.Causes, IsChanged);
}

} // namespace cuda_warp
