#include "tools/project/Runner.h"
#include "tools/project/Archive.h"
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
      Asked.Source.Directory, clang::tidy::configurationAsText(Asked.Options),
      encode(Asked.ExternalLaunches), encode(Asked.AvoidsHelpers),
      encode(Asked.Source.ArchitecturesAreGuessed)};
  for (Architecture Target : Asked.Source.Architectures)
    append_range(Parts, Asked.Source.clangCommand(Target));
  return encode(std::move(Parts));
}

bool Runner::loadFromCache(Job &Wanted) {
  std::optional<Outcome> Stored;
  if (auto Entry = Shelf->read(cacheKey(Wanted.Asked)))
    Stored = decode<Outcome>(Entry->Content);
  if (!Stored || !Checker.areUnchanged(Stored->Inputs))
    return false;
  Wanted.Got = std::move(*Stored);
  return true;
}

static void chooseSharedPreludes(ArrayRef<Job *> Jobs) {
  StringMap<Job *> FirstUser;
  for (Job *Next : Jobs) {
    const Unit &Source = Next->Asked.Source;
    auto [First, IsNew] = FirstUser.try_emplace(
        preludeKey(Source, Source.Architectures.front()), Next);
    if (!IsNew)
      First->second->Asked.BuildsPrelude = Next->Asked.BuildsPrelude = true;
  }
}

void Runner::run(ArrayRef<Job *> Jobs) {
  // The disk is not asked for an edited file, so nothing records that it
  // exists.
  auto IsCached = [&](const Job &Next) {
    return !Settings.CacheFolder.empty() && Next.Asked.Edited.empty();
  };
  std::vector<Job *> Pending;
  for (Job *Next : Jobs)
    if (!IsCached(*Next) || !loadFromCache(*Next))
      Pending.push_back(Next);
  chooseSharedPreludes(Pending);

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
          Shelf->write(cacheKey(Ended.Asked), *Bytes);
        Settings.Progress(++Finished, Jobs.size(), Ended.Asked.Source.File);
      });
}

} // namespace cuda_warp
