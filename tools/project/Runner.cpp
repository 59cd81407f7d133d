#include "tools/project/Runner.h"
#include "tools/project/Archive.h"
#include "tools/project/HeavyHead.h"
#include "tools/project/Prelude.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cuda_warp {

Runner::Runner(RunSettings Given) : Settings(std::move(Given)) {
  if (Settings.CacheFolder.empty())
    std::ignore = sys::fs::createUniqueDirectory("cuda-warp-lint", Scratch);
  Shelf.emplace(Settings.CacheFolder.empty() ? std::string(Scratch)
                                             : Settings.CacheFolder);
}

Runner::~Runner() {
  if (Settings.CacheFolder.empty())
    std::ignore = sys::fs::remove_directories(Scratch);
  else
    Shelf->prune();
}

static std::string cacheKey(const Task &Asked) {
  std::vector<std::string> Parts{
      Asked.Source.Directory,
      clang::tidy::configurationAsText(Asked.Options),
      encode(Asked.ExternalLaunches),
      encode(Asked.AvoidsHelpers),
      encode(Asked.IsPlain),
      encode(Asked.Source.ArchitecturesAreGuessed)};
  for (Architecture Target : Asked.Source.Architectures)
    append_range(Parts, Asked.Source.clangCommand(Target));
  return encode(std::move(Parts));
}

bool Runner::loadFromCache(Job &Wanted) {
  std::optional<Outcome> Stored;
  if (auto Entry = Shelf->read(cacheKey(Wanted.Asked)))
    Stored = decode<Outcome>(Entry->Parts.front());
  if (!Stored || !Checker.areUnchanged(Stored->Inputs))
    return false;
  Wanted.Got = std::move(*Stored);
  return true;
}

/// An image pays if two units share it. One of a unit's own pays at the next
/// edit, which is likely only if the run is about a few units.
void Runner::planImages(ArrayRef<Job *> Jobs) {
  constexpr size_t FewUnits = 4;
  StringMap<bool *> FirstUser;
  auto ShareBy = [&](const std::string &Key, bool &Builds) {
    if (auto [First, IsNew] = FirstUser.try_emplace(Key, &Builds); !IsNew)
      *First->second = Builds = true;
  };
  HeadWeigher Weigher(*Shelf);
  for (Job *Next : Jobs) {
    const Unit &Source = Next->Asked.Source;
    ImagePlan &Plan = Next->Asked.Images;
    Architecture Target = Source.Architectures.front();
    FileSystemRef Files =
        withUnsaved(diskFrom(Source.Directory), Next->Asked.Edited);
    Plan = {Weigher.countHeavyLines(Source, *Files)};
    Plan.BuildsHead = Plan.BuildsDraft = !Settings.CacheFolder.empty() &&
                                         Next->Asked.Edited.empty() &&
                                         Jobs.size() <= FewUnits;
    if (std::optional<Head> Top = headOf(Source, Plan.HeavyLines, *Files))
      ShareBy(imageKey(Source, Target, *Top), Plan.BuildsHead);
    ShareBy(imageKey(preludeOf(Source), Target, {}), Plan.BuildsPrelude);
  }
}

void Runner::run(ArrayRef<Job *> Jobs) {
  // The disk is not asked for an edited file, so nothing records that it
  // exists.
  auto IsCached = [&](const Job &Next) {
    return !Settings.CacheFolder.empty() && Next.Asked.Edited.empty();
  };
  std::vector<Job *> Pending;
  for (Job *Next : Jobs) {
    Next->Asked.IsPlain = Settings.IsPlain;
    if (!IsCached(*Next) || !loadFromCache(*Next))
      Pending.push_back(Next);
  }
  if (!Settings.IsPlain)
    planImages(Pending);

  size_t Finished = Jobs.size() - Pending.size();
  if (!Pending.empty())
    Settings.Progress(Finished, Jobs.size(), Pending[0]->Asked.Source.File);
  runInWorkers(
      Pending.size(), Settings.Limits,
      [&](size_t I) { return encode(lintUnit(Pending[I]->Asked, *Shelf)); },
      [&](size_t I, Expected<std::string> Bytes) {
        Job &Ended = *Pending[I];
        if (Bytes)
          Ended.Got = decode<Outcome>(*Bytes).value_or(
              Outcome{.Failure = "its process ended without a result"});
        else
          Ended.Got = {.Failure = toString(Bytes.takeError())};
        if (IsCached(Ended) && Ended.Got.Failure.empty())
          Shelf->write(cacheKey(Ended.Asked), StringRef(*Bytes));
        Settings.Progress(++Finished, Jobs.size(), Ended.Asked.Source.File);
      });
}

} // namespace cuda_warp
