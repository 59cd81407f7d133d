// Chooses the units to analyse: one for each open document, and those that
// launch its kernels or define the kernels that it launches.

#include "tools/lsp/Paths.h"
#include "tools/lsp/Workspace.h"
#include "tools/project/Links.h"

using namespace llvm;

namespace cuda_warp::lsp {

std::string Workspace::chooseUnit(const std::string &File, Document &Doc) {
  if (Doc.UnitFile.value_or(File) == File && Around.of(File).compiles(File))
    return File;
  for (const auto &[Main, Reader] : Units)
    if (Main != File && Open.contains(Main) && Reader.reads(File))
      return Main;

  if (Doc.UnitFile) {
    auto Tried = Units.find(*Doc.UnitFile);
    if (Tried == Units.end() || Tried->first == File ||
        !Tried->second.isKnownNotToRead(File))
      return *Doc.UnitFile;
    Doc.NotReadBy.insert(*Doc.UnitFile);
  }
  StringRef Extension = sys::path::extension(File);
  if (is_contained({".c", ".cc", ".cpp", ".cxx"}, Extension))
    return "";
  return Around.of(File)
      .includerOf(File, Doc.NotReadBy)
      .value_or(Extension == ".cu" || Extension == ".cuh" ? File : "");
}

const std::set<std::string> &Workspace::unitsLinkedTo(const std::string &File) {
  Task &Source = Units.at(File);
  if (Source.Last) {
    StringSet<> Loose = findLooseEnds({&Source.Last->Result});
    if (std::exchange(Source.LooseEnds, Loose) != Loose)
      Source.Linked = Around.of(File).unitsNaming(Loose);
  }
  return Source.Linked;
}

static bool defines(const Task &Source, const std::string &MangledName) {
  return Source.Last &&
         any_of(Source.Last->Result.Kernels, [&](const KernelResult &Kernel) {
           return Kernel.IsExternallyVisible &&
                  Kernel.MangledName == MangledName;
         });
}

std::vector<LaunchResult> Workspace::launchesFor(const std::string &File) {
  std::vector<LaunchResult> Launches;
  for (const auto &[Main, Launcher] : Units)
    if (Launcher.Last)
      for (const LaunchResult &Launch : Launcher.Last->Result.Launches)
        if (!Launch.KernelIsDefinedHere &&
            is_contained(definersFor(Main, Launch), File))
          Launches.push_back(Launch);
  return Launches;
}

/// Of several programs with a kernel of one name, a launch belongs to the
/// nearest.
std::vector<std::string>
Workspace::definersFor(const std::string &Launcher,
                       const LaunchResult &Launch) const {
  std::map<unsigned, std::vector<std::string>> ByCloseness;
  for (const auto &[Main, Source] : Units)
    if (defines(Source, Launch.MangledName))
      ByCloseness[sharedPathDepth(Main, Launcher)].push_back(Main);
  return ByCloseness.empty() ? std::vector<std::string>()
                             : ByCloseness.rbegin()->second;
}

bool Workspace::mayBeDefined(const std::string &MangledName) const {
  return !MangledName.empty() &&
         any_of(make_second_range(Units), [&](const Task &Source) {
           return !Source.Last || defines(Source, MangledName);
         });
}

void Workspace::plan() {
  std::set<std::string> ForDocuments;
  for (auto &[File, Doc] : Open) {
    std::string Chosen = chooseUnit(File, Doc);
    bool IsNew = std::exchange(Doc.UnitFile, Chosen) != Chosen;
    if (Chosen.empty())
      continue;
    ForDocuments.insert(Chosen);
    // A unit that was only lending its launches has not followed the typing.
    if (auto [Entry, IsAdded] = Units.try_emplace(Chosen);
        IsAdded || (IsNew && !Entry->second.IsShown))
      Entry->second.invalidate(/*IsTyping=*/false);
  }
  std::set<std::string> Wanted = ForDocuments;
  for (const std::string &Main : ForDocuments)
    for (const std::string &Linked : unitsLinkedTo(Main))
      Wanted.insert(Linked);
  std::erase_if(Units,
                [&](auto &Entry) { return !Wanted.contains(Entry.first); });

  for (const std::string &Main : Wanted) {
    auto [Entry, IsAdded] = Units.try_emplace(Main);
    Task &Source = Entry->second;
    std::vector<LaunchResult> Launches = launchesFor(Main);
    Source.IsShown = ForDocuments.contains(Main) || !Launches.empty();
    if (IsAdded || (Source.isFresh() && Source.Last->Failure.empty() &&
                    Launches != Source.Launches))
      Source.invalidate(/*IsTyping=*/false);
  }
}

} // namespace cuda_warp::lsp
