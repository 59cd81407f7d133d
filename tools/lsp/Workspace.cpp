#include "tools/lsp/Workspace.h"
#include "tools/project/Project.h"

using namespace llvm;

namespace cuda_warp::lsp {

const Document *Workspace::find(const std::string &File) const {
  auto Found = Open.find(File);
  return Found == Open.end() ? nullptr : &Found->second;
}

LineIndex Workspace::linesOf(const std::string &File) const {
  const Document *Doc = find(File);
  return Doc ? LineIndex(Doc->Text, LineIndex::Origin::Editor)
             : LineIndex::ofFile(File);
}

void Workspace::invalidateReaders(const std::string &File, bool IsTyping) {
  const Document *Doc = find(File);
  for (auto &[Main, Reader] : Units)
    if ((Main == File || (Doc && Doc->UnitFile == Main) ||
         Reader.reads(File)) &&
        (Reader.IsShown || !IsTyping))
      Reader.invalidate(IsTyping);
    else if (Reader.Started)
      Reader.ChangedMeanwhile.insert(File);
}

void Workspace::open(const std::string &File, Document Opened) {
  Open[File] = std::move(Opened);
  invalidateReaders(File, /*IsTyping=*/false);
  plan();
}

void Workspace::edit(const std::string &File, std::string Text,
                     int64_t Version) {
  Document &Doc = Open.at(File);
  Doc.Text = std::move(Text);
  Doc.Version = Version;
  invalidateReaders(File, /*IsTyping=*/true);
}

void Workspace::close(const std::string &File) {
  invalidateReaders(File, /*IsTyping=*/false);
  Open.erase(File);
  plan();
}

void Workspace::changedOnDisk(const std::string &File) {
  // A file that no unit reads may be a database, a configuration or a header
  // that was missing.
  bool IsRead = any_of(make_second_range(Units),
                       [&](const Task &Reader) { return Reader.reads(File); });
  invalidateReaders(File, /*IsTyping=*/false);
  for (Task &Other : make_second_range(Units)) {
    Other.LooseEnds.reset();
    if (!IsRead && Other.IsShown)
      Other.invalidate(/*IsTyping=*/false);
  }
  for (auto &[Path, Doc] : Open) {
    Doc.NotReadBy.clear();
    if (Doc.UnitFile == Path || Doc.UnitFile == "")
      Doc.UnitFile.reset();
  }
  plan();
}

bool Workspace::work(int Input, std::optional<Clock::time_point> Deadline) {
  if (runTasks(Units, std::bind_front(&Workspace::submit, this), Input,
               Deadline))
    return true;
  plan();
  return false;
}

Error Workspace::submit(const std::string &File, Task &Next) {
  Next.Launches = launchesFor(File);
  Expected<std::vector<Unit>> Sources = Around.of(File).unitsFor(File);
  if (!Sources)
    return Sources.takeError();
  std::vector<std::string> Commands;
  for (const Unit &Source : *Sources) {
    Commands.push_back(Source.Directory);
    for (Architecture Target : Source.Architectures)
      append_range(Commands, Source.clangCommand(Target));
  }
  if (std::exchange(Next.Commands, Commands) != Commands)
    Next.Process.reset();
  if (!Next.Process)
    if (Error Bad =
            Worker::start(std::move(*Sources), Options).moveInto(Next.Process))
      return Bad;

  Job Asked{.Launches = Next.Launches, .MayBePartial = !Next.IsCompleting};
  for (const auto &[Path, Doc] : Open) {
    Asked.Open.push_back(Path);
    if (Doc.Text.empty() || Doc.Text != LineIndex::ofFile(Path).text())
      Asked.Unsaved.push_back({Path, Doc.Text});
  }
  Next.Process->submit(Asked);
  return Error::success();
}

bool Workspace::isFresh(const std::string &File) const {
  const Document *Doc = find(File);
  return none_of(Units, [&](const auto &Entry) {
    const auto &[Main, Reader] = Entry;
    return !Reader.isFresh() && Reader.IsShown &&
           (Reader.reads(File) || (Doc && Doc->UnitFile == Main));
  });
}

std::vector<Warning> Workspace::warnings() const {
  LintResult All;
  for (const auto &[Main, Source] : Units) {
    if (!Source.IsShown || !Source.Last)
      continue;
    for (const Warning &Found : Source.Last->Result.Warnings) {
      if (mayBeDefined(Found.UnlessDefined))
        continue;
      All.Warnings.push_back(Found);
      if (Found.Main.At.File.empty())
        All.Warnings.back().Main.At.File = Main;
    }
    for (const auto &[File, Doc] : Open)
      if (Doc.UnitFile == Main && !Source.Last->Failure.empty())
        All.Warnings.push_back(failedUnit(File, Source.Last->Failure));
  }
  All.normalize();
  return std::move(All.Warnings);
}

std::set<Hover> Workspace::hoversIn(const std::string &File) const {
  std::set<Hover> All;
  for (const Task &Source : make_second_range(Units))
    if (Source.IsShown && Source.Last)
      for (const Hover &Text : Source.Last->Hovers)
        if (Text.At.File == File)
          All.insert(Text);
  return All;
}

bool Workspace::fits(ArrayRef<TextEdit> Fix) const {
  for (const TextEdit &Change : Fix) {
    uint64_t Now = hashContent(linesOf(Change.Replaced.File).text());
    for (const Task &Source : make_second_range(Units))
      if (Source.IsShown && Source.Last)
        for (const Stamp &Then : Source.Last->Stamps)
          if (Then.File == Change.Replaced.File && Then.Hash != Now)
            return false;
  }
  return true;
}

} // namespace cuda_warp::lsp
