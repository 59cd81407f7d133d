#include "tools/nvcc/Database.h"
#include "tools/nvcc/BuildFiles.h"
#include "tools/nvcc/Translate.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace clang::tooling;

namespace cuda_warp {

static constexpr StringLiteral FileName = "compile_commands.json";

/// Whether a host compiler's unit names one of the calls that launch.
static bool mayLaunch(const CompileCommand &Command) {
  static const Regex Call("cu(da)?(Launch(Cooperative)?Kernel|"
                          "GraphAdd(Kernel)?Node|Graph(Exec)?KernelNodeSet)");
  if (!is_contained({".c", ".cc", ".cpp", ".cxx", ".C"},
                    sys::path::extension(Command.Filename)))
    return false;
  auto Text = MemoryBuffer::getFile(Command.Filename);
  return Text &&
         ((*Text)->getBuffer().contains("Kernel") ||
          (*Text)->getBuffer().contains("GraphAddNode")) &&
         Call.match((*Text)->getBuffer());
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

/// A folder stands for its database, or else for every build.ninja below it.
static std::vector<std::string> buildFilesAt(StringRef Path) {
  std::string Usual = (Path + "/" + FileName).str();
  if (sys::fs::is_regular_file(Path) ||
      (is_contained({".json", ".ninja", ".py"}, sys::path::extension(Path)) &&
       !sys::fs::is_directory(Path)))
    return {Path.str()};
  if (!sys::fs::exists(Usual))
    if (std::vector<std::string> Found = findNinjaFiles(Path); !Found.empty())
      return Found;
  return {Usual};
}

Expected<Database> Database::load(StringRef Given, StringRef Python) {
  SmallString<256> Path(Given);
  if (std::error_code Bad = sys::fs::make_absolute(Path))
    return errorCodeToError(Bad);
  sys::path::remove_dots(Path);
  Database Result;
  std::vector<std::string> Files = buildFilesAt(Path);
  Result.Path = Files.size() == 1 ? Files[0] : std::string(Path);
  for (const std::string &File : Files) {
    Expected<std::vector<Command>> Commands = readCommands(File, Python);
    if (!Commands)
      return Commands.takeError();
    for (Command &Entry : *Commands) {
      Entry.Directory =
          absolutePath(Entry.Directory, sys::path::parent_path(File));
      Entry.Filename = absolutePath(Entry.Filename, Entry.Directory);
      if (compilesCuda(Entry))
        Result.Commands.push_back(std::move(Entry));
      else if (mayLaunch(Entry))
        Result.HostCommands.push_back(std::move(Entry));
    }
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
      // Setuptools builds in build/temp.PLATFORM.
      if (!Below.empty() && sys::fs::exists(Source + "/setup.py") &&
          !findNinjaFiles(sys::path::parent_path(Path)).empty())
        return sys::path::parent_path(Path).str();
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
