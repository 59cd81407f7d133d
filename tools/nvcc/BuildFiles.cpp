#include "tools/nvcc/BuildFiles.h"
#include "tools/Json.h"
#include "tools/nvcc/Torch.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace clang::tooling;

namespace cuda_warp {

/// A JIT's cache has its builds this many folders down, at most.
static constexpr int MaxNinjaDepth = 6;

Expected<std::string> outputOf(ArrayRef<StringRef> Command) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  if (!Program || !sys::fs::can_execute(*Program))
    return createStringError("cannot find the program '" + Command[0] + "'");
  SmallString<128> Output;
  if (std::error_code Bad =
          sys::fs::createTemporaryFile("cuda-warp-lint", "out", Output))
    return errorCodeToError(Bad);
  FileRemover Remover(Output);
  // Python finds its environment from the path that it is called by.
  SmallVector<StringRef> Words(Command);
  Words[0] = *Program;
  if (int Status = sys::ExecuteAndWait(*Program, Words, std::nullopt,
                                       {"", Output.str(), std::nullopt}))
    return createStringError("'" + Command[0] + "' ended with status " +
                             Twine(Status));
  auto Text = MemoryBuffer::getFile(Output);
  if (!Text)
    return createFileError(Output, Text.getError());
  return (*Text)->getBuffer().str();
}

std::vector<std::string> findNinjaFiles(StringRef Folder) {
  if (std::string Own = (Folder + "/build.ninja").str(); sys::fs::exists(Own))
    return {Own};
  std::vector<std::string> Found;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (StringRef Name = sys::path::filename(Entry->path());
        Name == "build.ninja")
      Found.push_back(Entry->path());
    else if (Name.starts_with(".") || Entry.level() == MaxNinjaDepth)
      Entry.no_push();
  sort(Found);
  return Found;
}

/// A path need not be UTF-8. These two carry each of its bytes through the JSON
/// parser as one of the private-use characters U+F780 to U+F7FF.
static std::string escapeBytes(StringRef Text) {
  std::string Escaped;
  for (unsigned char Byte : Text.bytes())
    if (Byte < 0x80)
      Escaped += char(Byte);
    else
      Escaped += {'\xEF', char(0x9C | Byte >> 6), char(0x80 | (Byte & 0x3F))};
  return Escaped;
}
static std::string restoreBytes(StringRef Text) {
  std::string Restored;
  while (!Text.empty()) {
    bool IsEscaped =
        Text.starts_with("\xEF\x9E") || Text.starts_with("\xEF\x9F");
    Restored += IsEscaped ? char(Text[1] << 6 | (Text[2] & 0x3F)) : Text[0];
    Text = Text.substr(IsEscaped ? 3 : 1);
  }
  return Restored;
}

/// Clang's reader is a YAML parser. It accepts a file that was cut short, but
/// no key of another tool's, and it misreads a surrogate pair.
static Expected<std::string> plainJson(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(escapeBytes(Text));
  if (!Parsed)
    return Parsed.takeError();
  if (json::Array *Entries = Parsed->getAsArray())
    for (json::Value &Entry : *Entries)
      if (json::Object *Given = Entry.getAsObject()) {
        json::Object Known;
        for (StringRef Key : {"directory", "file", "command", "arguments"})
          if (json::Value *Content = Given->get(Key))
            Known[Key] = std::move(*Content);
        *Given = std::move(Known);
      }
  return restoreBytes(formatv("{0:1}", *Parsed).str());
}

static Expected<std::string> databaseText(StringRef Path) {
  if (sys::path::extension(Path) == ".ninja") {
    Expected<std::string> Text =
        outputOf({"ninja", "-C", sys::path::parent_path(Path), "-f",
                  sys::path::filename(Path), "-t", "compdb"});
    if (!Text)
      return createStringError("cannot read '" + Path +
                               "': " + toString(Text.takeError()));
    return Text;
  }
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError(
        "cannot read '" + Path + "': " + Buffer.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and "
        "'cuda-warp-lint record' from a setup.py");
  return (*Buffer)->getBuffer().str();
}

Expected<std::vector<CompileCommand>> readCommands(StringRef Path,
                                                   StringRef Python) {
  Expected<std::string> Read = Path.ends_with(".py")
                                   ? recordSetup(Python, Path, {})
                                   : databaseText(Path);
  if (!Read)
    return Read.takeError();
  StringRef Text = *Read;
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return createStringError("'" + Path + "' is empty");
  std::string Problem;
  if (Expected<std::string> Plain = plainJson(Text); !Plain)
    Problem = toString(Plain.takeError());
  else if (auto Parsed = JSONCompilationDatabase::loadFromBuffer(
               *Plain, Problem, JSONCommandLineSyntax::Gnu))
    return Parsed->getAllCompileCommands();
  return createStringError("'" + Path +
                           "' is not a valid compilation database: " + Problem);
}

} // namespace cuda_warp
