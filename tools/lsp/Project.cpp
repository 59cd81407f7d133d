#include "tools/lsp/Project.h"
#include "tools/lsp/Paths.h"
#include "tools/nvcc/IncludeScanner.h"
#include "tools/project/Links.h"
#include "tools/unit/Config.h"

using namespace llvm;

namespace cuda_warp::lsp {

/// Without a database, the folder may be a whole home.
static constexpr unsigned MostEntriesWalked = 20'000;

void Project::refresh() {
  if (DatabasePath.empty())
    return;
  sys::fs::file_status Status;
  // A missing file has a status too, and load() puts that into words.
  std::ignore = sys::fs::status(DatabasePath, Status);
  std::pair Now(Status.getLastModificationTime(), Status.getSize());
  if (std::exchange(TimeAndSize, Now) == Now)
    return;
  Loaded.reset();
  Failure = toString(Database::load(DatabasePath).moveInto(Loaded));
}

bool Project::compiles(const std::string &File) const {
  return Loaded ? !Loaded->commandsFor(File).empty() : File.ends_with(".cu");
}

Expected<std::vector<Unit>> Project::unitsFor(const std::string &File) {
  if (!Failure.empty())
    return createStringError(Failure);
  auto Config = optionsFor(File, Options.Overrides, Options.Config);
  if (!Config)
    return Config.takeError();
  Translator &Flags = Translators.adding(extraFlagsOf(*Config));

  std::vector<Database::Command> Commands;
  if (Loaded)
    Commands = Loaded->commandsFor(File);
  if (Loaded && Commands.empty())
    if (std::optional<Database::Command> Nearest = Loaded->borrowFor(File))
      Commands.push_back(std::move(*Nearest));
  std::vector<Unit> Units;
  for (const Database::Command &Command : Commands)
    if (Error Bad = Flags.translate(Command).moveInto(Units.emplace_back()))
      return Bad;
  if (Commands.empty()) {
    auto Given = Options.Flags.value_or(std::vector<std::string>());
    if (Error Bad = Flags.translate(File, Given, canonicalPath("."))
                        .moveInto(Units.emplace_back()))
      return Bad;
  }
  return Units;
}

std::vector<std::string> Project::sources() const {
  std::set<std::string> Files;
  if (Loaded) {
    for (const Database::Command &Command : Loaded->commands())
      Files.insert(canonicalPath(Command.Filename));
    return {Files.begin(), Files.end()};
  }
  std::error_code Unreadable;
  unsigned Walked = 0;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Unreadable, /*follow_symlinks=*/false),
       End;
       Entry != End && ++Walked < MostEntriesWalked;
       Entry.increment(Unreadable))
    if (sys::path::filename(Entry->path()).starts_with("."))
      Entry.no_push();
    else if (Entry->path().ends_with(".cu"))
      Files.insert(canonicalPath(Entry->path()));
  return {Files.begin(), Files.end()};
}

std::optional<std::string>
Project::includerOf(const std::string &Header,
                    const std::set<std::string> &Rejected) {
  std::vector<std::string> Files = sources();
  std::ranges::sort(Files, std::greater(), [&](StringRef File) {
    return std::tuple(sharedPathDepth(File, Header),
                      sys::path::stem(File) == sys::path::stem(Header), File);
  });
  IncludeScanner Scanner;
  for (const std::string &File : Files)
    if (!Rejected.contains(File))
      if (auto Units = expectedToOptional(unitsFor(File)))
        if (any_of(*Units, [&](const Unit &Source) {
              return Scanner.includes(Source, Header);
            }))
          return File;
  return std::nullopt;
}

std::set<std::string> Project::unitsNaming(const StringSet<> &Names) const {
  std::set<std::string> Files;
  if (!Names.empty())
    for (const std::string &File : sources())
      if (namesAny(File, Names))
        Files.insert(File);
  return Files;
}

Project &Projects::of(StringRef File) {
  std::string DatabasePath = Options.BuildPath, Folder;
  if (sys::fs::is_directory(DatabasePath))
    DatabasePath += "/compile_commands.json";
  else if (DatabasePath.empty() && !Options.Flags)
    DatabasePath = Database::findFor(File).value_or("");
  if (DatabasePath.empty()) {
    auto Holder = find_if(Folders, [&](const std::string &Candidate) {
      return File.starts_with(Candidate + "/");
    });
    Folder = Holder == Folders.end() ? sys::path::parent_path(File) : *Holder;
  }
  Project &Found =
      Known.try_emplace({DatabasePath, Folder}, DatabasePath, Folder, Options)
          .first->second;
  Found.refresh();
  return Found;
}

} // namespace cuda_warp::lsp
