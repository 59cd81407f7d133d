#include "tools/driver/SelectUnits.h"
#include "tools/nvcc/BuildFiles.h"
#include "tools/nvcc/Database.h"
#include "tools/nvcc/IncludeScanner.h"
#include "tools/unit/Config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cuda_warp {
namespace {

/// A unit, or why its command gives none.
struct Candidate {
  std::string File;
  std::optional<Task> Ready;
  std::string Failure;
  bool IsChosen = false;
  const Database *In = nullptr;
};

class Selector {
public:
  Selector(const CommandLine &Given, std::string Here)
      : Given(Given), Here(std::move(Here)),
        Translators(Given.CudaPath, Given.ExtraFlags, Given.PresetFlags) {}

  Error choose(StringRef Path);
  Error chooseAll();
  Expected<Selection> finish();

private:
  Error loadDatabase(StringRef Path);
  Error add(StringRef File, const Database::Command *Command, bool IsChosen);
  Error chooseFolder(StringRef Folder);
  Error chooseFile(StringRef File);
  bool chooseWhere(function_ref<bool(const Candidate &)> Matches);

  const CommandLine &Given;
  std::string Here;
  std::map<std::string, Database> Databases;
  /// The database of the path that is being chosen.
  const Database *Current = nullptr;
  TranslatorPool Translators;
  std::vector<Candidate> Candidates;
  IncludeScanner Scanner;
};

Error Selector::add(StringRef File, const Database::Command *Command,
                    bool IsChosen) {
  auto Options = optionsFor(File, Given.Overrides, Given.Config);
  if (!Options && !IsChosen) {
    Candidates.push_back({.File = File.str(),
                          .Failure = toString(Options.takeError()),
                          .In = Current});
    return Error::success();
  }
  if (!Options)
    return Options.takeError();
  Translator &Flags = Translators.adding(extraFlagsOf(*Options));
  Expected<Unit> Source =
      Command
          ? Flags.translate(*Command)
          : Flags.translate(
                File, Given.Flags.value_or(std::vector<std::string>()), Here);
  Candidate &Added = Candidates.emplace_back(
      Candidate{.File = File.str(), .IsChosen = IsChosen, .In = Current});
  if (!Source)
    Added.Failure = toString(Source.takeError());
  else if (!sys::fs::is_regular_file(File))
    Added.Failure =
        "'" + File.str() + "' does not exist; the database is stale";
  else
    Added.Ready = {std::move(*Source), std::move(*Options)};
  return Error::success();
}

Error Selector::loadDatabase(StringRef Path) {
  auto [Entry, IsNew] = Databases.try_emplace(Path.str());
  Current = &Entry->second;
  if (!IsNew)
    return Error::success();
  if (Error Bad = Database::load(Path, Given.Python).moveInto(Entry->second))
    return Bad;
  if (Current->commands().empty() && !Given.BuildPath.empty())
    return createStringError("'" + Current->path() +
                             "' holds no command that compiles CUDA");
  for (const Database::Command &Command : concat<const Database::Command>(
           Current->commands(), Current->hostCommands()))
    if (Error Bad = add(Command.Filename, &Command, /*IsChosen=*/false))
      return Bad;
  return Error::success();
}

bool Selector::chooseWhere(function_ref<bool(const Candidate &)> Matches) {
  bool Any = false;
  for (Candidate &Next : Candidates)
    if (Matches(Next))
      Any = Next.IsChosen = true;
  return Any;
}

Error Selector::chooseFile(StringRef File) {
  if (chooseWhere([&](const Candidate &Next) {
        return sys::fs::equivalent(Next.File, File);
      }))
    return Error::success();
  if (Current && chooseWhere([&](const Candidate &Next) {
        return Next.Ready && Scanner.includes(Next.Ready->Source, File);
      }))
    return Error::success();
  // A database that was only come across may belong to something else.
  std::optional<Database::Command> Nearest;
  if (Current && !Given.BuildPath.empty())
    Nearest = Current->borrowFor(File);
  return add(File, Nearest ? &*Nearest : nullptr, /*IsChosen=*/true);
}

Error Selector::chooseFolder(StringRef Folder) {
  unsigned Depth = sharedPathDepth(Folder, Folder);
  if (Current && chooseWhere([&](const Candidate &Next) {
        return sharedPathDepth(Next.File, Folder) == Depth;
      }))
    return Error::success();
  // A JIT's cache has a build of its own for each module, whose sources may lie
  // anywhere.
  if (!Given.Flags && Given.BuildPath.empty() &&
      !findNinjaFiles(Folder).empty()) {
    if (Error Bad = loadDatabase(Folder))
      return Bad;
    if (chooseWhere([&](const Candidate &Next) { return Next.In == Current; }))
      return Error::success();
  }
  std::set<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Failure, /*follow_symlinks=*/false),
       End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (sys::path::filename(Entry->path()).starts_with("."))
      Entry.no_push();
    else if (sys::path::extension(Entry->path()) == ".cu")
      Files.insert(Entry->path());
  if (Failure)
    return createFileError(Folder, Failure);
  if (Files.empty())
    return createStringError("there is no .cu file under '" + Folder + "'");
  for (const std::string &File : Files)
    if (Error Bad = chooseFile(File))
      return Bad;
  return Error::success();
}

Error Selector::choose(StringRef Written) {
  std::string Path = absolutePath(Written, Here);
  if (std::error_code Bad = sys::fs::access(Path, sys::fs::AccessMode::Exist))
    return createFileError(Written, Bad);
  Current = nullptr;
  std::optional<std::string> Source;
  if (!Given.Flags)
    Source =
        Given.BuildPath.empty() ? Database::findFor(Path) : Given.BuildPath;
  if (Source)
    if (Error Bad = loadDatabase(*Source))
      return Bad;
  return sys::fs::is_directory(Path) ? chooseFolder(Path) : chooseFile(Path);
}

Error Selector::chooseAll() {
  if (Given.BuildPath.empty())
    return createStringError("nothing to lint: name a file, or a build folder "
                             "with -p (see --help)");
  if (Error Bad = loadDatabase(Given.BuildPath))
    return Bad;
  chooseWhere([](const Candidate &) { return true; });
  return Error::success();
}

Expected<Selection> Selector::finish() {
  Selection Result;
  std::set<std::string> Failures;
  for (Candidate &Next : Candidates) {
    if (Next.Ready && enablesAnyCheck(Next.Ready->Options)) {
      (Next.IsChosen ? Result.Chosen : Result.Others)
          .push_back(std::move(*Next.Ready));
    } else if (!Next.Ready && Next.IsChosen) {
      Result.Problems.push_back(failedUnit(Next.File, Next.Failure));
      Failures.insert(Next.Failure);
    }
  }
  if (Result.Chosen.empty() && Failures.size() <= 1)
    return createStringError(
        Failures.empty()
            ? "no checks enabled: see -checks and the .clang-tidy files"
            : *Failures.begin());
  return Result;
}

} // namespace

Expected<Selection> selectUnits(const CommandLine &Given) {
  if (Given.Flags && !Given.BuildPath.empty())
    return createStringError(
        "give -p or flags after '--', not both; "
        "--extra-arg adds a flag to a database's commands");
  SmallString<256> Here;
  if (std::error_code Bad = sys::fs::current_path(Here))
    return createFileError(".", Bad);
  Selector Units(Given, std::string(Here));
  if (Given.Paths.empty())
    if (Error Bad = Units.chooseAll())
      return Bad;
  for (const std::string &Path : Given.Paths)
    if (Error Bad = Units.choose(Path))
      return Bad;
  return Units.finish();
}

} // namespace cuda_warp
