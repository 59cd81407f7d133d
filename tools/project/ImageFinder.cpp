#include "tools/project/ImageFinder.h"
#include "tools/project/Archive.h"
#include "tools/project/HeavyHead.h"
#include "tools/project/Prelude.h"
#include "tools/project/Workers.h"

using namespace clang;

namespace cuda_warp {

namespace {
/// It holds while only the main file changes.
struct StoredAdvice {
  DraftAdvisor Advisor;
  std::vector<Input> Headers;
};
auto membersOf(StoredAdvice &A) { return std::tie(A.Advisor, A.Headers); }
} // namespace

/// In a process of its own, which takes the memory with it. Whatever goes wrong
/// there will show in the unit's own parse.
static void buildInto(const Store &Shelf, StringRef Key, const Unit &Source,
                      Architecture Target, const Head &Top,
                      const Lessons &Known) {
  auto Build = [&](size_t) {
    auto Disk = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(
        diskFrom(Source.Directory));
    auto Invocation =
        llvm::expectedToOptional(makeInvocation(Source, Target, Disk));
    if (!Invocation)
      return std::string();
    (*Invocation)->getFrontendOpts().DisableFree = true;
    if (auto Built = Precompiled::build(**Invocation, Disk, Top, Known)) {
      // The choice of the C++ library is an input too.
      Built->Inputs = Disk->inputs();
      Built->save(Shelf, Key);
    }
    return std::string();
  };
  runInWorkers(1, {.Time = std::chrono::years(1)}, Build,
               [](size_t, Expected<std::string> Nothing) {
                 consumeError(Nothing.takeError());
               });
}

static std::optional<Precompiled> obtain(const Store &Shelf, const Unit &Source,
                                         Architecture Target, const Head &Top,
                                         Lessons Known, bool MayBuild) {
  std::string Key = imageKey(Source, Target, Top);
  std::optional<Precompiled> Ready;
  auto Load = [&] {
    Ready = Precompiled::load(Shelf, Key, Top);
    if (Ready && !Ready->reflects(Known)) {
      Known.add(Ready->Notes.Applied);
      Ready.reset();
    }
    return Ready.has_value();
  };
  // While another worker builds a prelude, parsing is faster than waiting.
  if (!Load() && MayBuild)
    Shelf.claim(Key, /*Waits=*/!Top.Text.empty(), [&] {
      if (Load())
        return;
      buildInto(Shelf, Key, Source, Target, Top, Known);
      Load();
    });
  return Ready;
}

void ImageFinder::findDrafted(const Lessons &Known) {
  if (!Drafted) {
    Drafted = draftedHeadOf(Source.File, *withUnsaved(Disk, Edited));
    if (!Drafted)
      return;
    std::string Key = imageKey(Source, Target, *Drafted);
    std::optional<StoredAdvice> Stored;
    if (std::optional<Store::Entry> Entry = Shelf.read("advice" + Key))
      Stored = decode<StoredAdvice>(Entry->Parts.front());
    if (Stored)
      Advisor = Stored->Advisor;
    if (Advisor.Last && !InputChecker().areUnchanged(Stored->Headers))
      Advisor.noteChangedHeader();
    if (Plan.BuildsDraft && Advisor.takesDraft(*Drafted))
      buildInto(Shelf, Key, Source, Target, *Drafted, Known);
  }
  if (!Known.AvoidsDraft)
    Found = obtain(Shelf, Source, Target, *Drafted, Known, /*MayBuild=*/false);
}

void ImageFinder::note(const LintResult &Result) {
  if (!Drafted || !Plan.BuildsDraft ||
      !(Result.CostlyKernels || Advisor.Last || Advisor.IsOnTrial))
    return;
  Advisor.note(Result.CostlyKernels);
  StoredAdvice Next{Advisor, Disk->inputs()};
  std::erase_if(Next.Headers,
                [&](const Input &Read) { return Read.Path == Source.File; });
  Shelf.write("advice" + imageKey(Source, Target, *Drafted),
              StringRef(encode(std::move(Next))));
}

const Precompiled *ImageFinder::find(const Lessons &Known) {
  if (Found && Found->reflects(Known) &&
      (Found->Source.Draft.empty() || !Known.AvoidsDraft))
    return &*Found;
  Found.reset();
  if (Plan.HeavyLines)
    findDrafted(Known);
  if (std::optional<Head> Top =
          Found ? std::nullopt
                : headOf(Source, Plan.HeavyLines, *withUnsaved(Disk, Edited)))
    Found = obtain(Shelf, Source, Target, *Top, Known, Plan.BuildsHead);
  if (!Found || llvm::any_of(Edited, [&](const UnsavedText &Changed) {
        return Found->reads(Changed.File);
      })) {
    Found = obtain(Shelf, preludeOf(Source), Target, {SharedHeadFile.str()},
                   Known, Plan.BuildsPrelude);
    if (!Found || isShadowed(*Found, Invocation, Source, *Disk)) {
      Found.reset();
      return nullptr;
    }
  }
  Disk->adopt(Found->Inputs);
  return &*Found;
}

} // namespace cuda_warp
