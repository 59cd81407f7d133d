#include "tools/nvcc/Database.h"
#include "tools/Json.h"
#include "tools/nvcc/Translate.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace cuda_warp {

static constexpr StringLiteral FileName = "compile_commands.json";

static bool compilesCuda(const CompileCommand &Command) {
  ArrayRef<std::string> Words = Command.CommandLine;
  StringRef Language;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (!Word.consume_front("-x") && !Word.consume_front("--x"))
      continue;
    Word.consume_front("=");
    Language = Word.empty() && I + 1 < Words.size() ? Words[I + 1] : Word;
  }
  if (!Language.empty())
    return Language == "cu" || Language == "cuda";
  return StringRef(Command.Filename).ends_with(".cu");
}

/// Bear also records the programs that nvcc runs on a file.
static void dropSubcommands(std::vector<CompileCommand> &Commands) {
  StringSet<> Compiled;
  for (const CompileCommand &Command : Commands)
    if (findCudaCompiler(Command.CommandLine))
      Compiled.insert(Command.Filename);
  erase_if(Commands, [&](const CompileCommand &Command) {
    return !findCudaCompiler(Command.CommandLine) &&
           Compiled.contains(Command.Filename);
  });
}

static Expected<std::vector<CompileCommand>> readCommands(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createStringError(
        "cannot read '" + Path + "': " + Buffer.getError().message() +
        "; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return createStringError("'" + Path + "' is empty");
  // Clang's reader is a YAML parser, which accepts a file that was cut short.
  std::string Problem;
  if (Error Bad = parseJson(validUtf8(Text)).takeError())
    Problem = toString(std::move(Bad));
  else if (auto Parsed = JSONCompilationDatabase::loadFromBuffer(
               Text, Problem, JSONCommandLineSyntax::Gnu))
    return Parsed->getAllCompileCommands();
  return createStringError("'" + Path +
                           "' is not a valid compilation database: " + Problem);
}

Expected<Database> Database::load(StringRef Given) {
  SmallString<256> Path(Given);
  if (sys::path::extension(Path) != ".json" || sys::fs::is_directory(Path))
    if (!sys::fs::is_regular_file(Path))
      sys::path::append(Path, FileName);
  Database Result;
  if (Error Bad = readCommands(Path).moveInto(Result.Commands))
    return Bad;
  if (std::error_code Bad = sys::fs::make_absolute(Path))
    return errorCodeToError(Bad);
  Result.Path = std::string(Path);
  erase_if(Result.Commands, std::not_fn(compilesCuda));
  for (Command &Entry : Result.Commands) {
    Entry.Directory =
        absolutePath(Entry.Directory, sys::path::parent_path(Path));
    Entry.Filename = absolutePath(Entry.Filename, Entry.Directory);
  }
  dropSubcommands(Result.Commands);
  sort(Result.Commands, [](const Command &Left, const Command &Right) {
    return std::tie(Left.Filename, Left.CommandLine) <
           std::tie(Right.Filename, Right.CommandLine);
  });
  return Result;
}

std::optional<std::string> Database::findFor(StringRef Source) {
  for (; !Source.empty(); Source = sys::path::parent_path(Source))
    for (StringRef Below : {"", "build"}) {
      SmallString<256> Path(Source);
      sys::path::append(Path, Below, FileName);
      if (sys::fs::exists(Path))
        return std::string(Path);
    }
  return std::nullopt;
}

std::vector<CompileCommand> Database::commandsFor(StringRef File) const {
  std::vector<Command> Found;
  for (const Command &Entry : Commands)
    if (Entry.Filename == File ||
        (sys::path::filename(Entry.Filename) == sys::path::filename(File) &&
         sys::fs::equivalent(Entry.Filename, File)))
      Found.push_back(Entry);
  return Found;
}

unsigned sharedPathDepth(StringRef Left, StringRef Right) {
  auto Begin = sys::path::begin(Left);
  return std::distance(Begin, std::mismatch(Begin, sys::path::end(Left),
                                            sys::path::begin(Right),
                                            sys::path::end(Right))
                                  .first);
}

std::optional<CompileCommand> Database::borrowFor(StringRef File) const {
  if (Commands.empty())
    return std::nullopt;
  auto Closeness = [&](const Command &Entry) {
    return std::pair(sharedPathDepth(Entry.Filename, File),
                     sys::path::stem(Entry.Filename) == sys::path::stem(File));
  };
  Command Nearest = *std::ranges::max_element(Commands, {}, Closeness);
  Nearest.Filename = File;
  return Nearest;
}

} // namespace cuda_warp
