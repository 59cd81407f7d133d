#include "tools/project/Project.h"
#include "checks/Wording.h"
#include "tools/nvcc/Database.h"
#include "tools/project/Links.h"
#include "tools/project/SharedFixes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <deque>

using namespace llvm;

namespace cuda_warp {
namespace {

using Definitions = StringMap<SmallVector<Job *, 1>>;

Definitions findDefinitions(std::deque<Job> &Jobs) {
  Definitions Found;
  for (Job &Next : Jobs)
    for (const KernelResult &Kernel : Next.Got.Result.Kernels)
      if (Kernel.IsExternallyVisible)
        Found[Kernel.MangledName].push_back(&Next);
  return Found;
}

/// A database does not say what is linked with what. Programs that each define
/// a kernel of one name are told apart by where their objects and sources lie.
auto closeness(const Unit &Left, const Unit &Right) {
  return std::pair(sharedPathDepth(Left.Output, Right.Output),
                   sharedPathDepth(Left.File, Right.File));
}

/// Hands each launch to the unit that defines its kernel; returns those units.
SetVector<Job *> shareLaunches(std::deque<Job> &Jobs, Definitions &Defined) {
  SetVector<Job *> Receivers;
  for (const Job &Caller : Jobs)
    for (const LaunchResult &Launch : Caller.Got.Result.Launches) {
      auto Found = Defined.find(Launch.MangledName);
      if (Launch.KernelIsDefinedHere || Found == Defined.end())
        continue;
      auto Closeness = [&](const Job *Definer) {
        return closeness(Definer->Asked.Source, Caller.Asked.Source);
      };
      auto Best = Closeness(std::ranges::max(Found->second, {}, Closeness));
      for (Job *Definer : Found->second)
        if (Closeness(Definer) == Best) {
          Definer->Asked.ExternalLaunches.push_back(
              {Launch.MangledName, Launch.Shape, Launch.At.File, Launch.At.Line,
               Launch.At.Column});
          Receivers.insert(Definer);
        }
    }
  return Receivers;
}

/// Of a unit that nobody asked for, keeps what a chosen unit's launch caused.
void keepWhatConcerns(Job &Other, const StringSet<> &LaunchFiles) {
  LintResult &Result = Other.Got.Result;
  if (none_of(Other.Asked.ExternalLaunches, [&](const ExternalLaunch &Launch) {
        return LaunchFiles.contains(Launch.File);
      }))
    Result = {};
  erase_if(Result.Warnings, [&](const Warning &Entry) {
    return !Entry.isUnanalyzed() &&
           none_of(Entry.Notes, [&](const Remark &Note) {
             return LaunchFiles.contains(Note.At.File) ||
                    any_of(LaunchFiles.keys(), [&](StringRef File) {
                      return StringRef(Note.Text).contains(File);
                    });
           });
  });
}

void noteFixedContents(const Outcome &Got, StringMap<uint64_t> &Contents) {
  StringSet<> Fixed;
  for (const Warning &Entry : Got.Result.Warnings)
    for (const Remark &Part :
         concat<const Remark>(ArrayRef(Entry.Main), Entry.Notes))
      for (const TextEdit &Change : Part.Fix)
        Fixed.insert(Change.Replaced.File);
  if (Fixed.empty())
    return;
  for (const Input &Read : Got.Inputs)
    if (Read.Asked == Input::Content)
      if (std::string Path = absolutePath(Read.Path, "/"); Fixed.contains(Path))
        // Two versions of one file leave a hash that matches neither.
        if (Contents.try_emplace(Path, Read.Answer).first->second !=
            Read.Answer)
          Contents[Path] = 0;
}

} // namespace

Warning failedUnit(StringRef File, StringRef Cause) {
  Warning Failed = unanalyzedFile(File.str(), describeFailedUnit(Cause));
  Failed.IsError = true;
  return Failed;
}

ProjectResult lintProject(Selection Units, RunSettings Settings, FixUse Fixes) {
  Runner Workers(std::move(Settings));
  std::deque<Job> Jobs;
  auto RunAll = [&](MutableArrayRef<Task> Tasks) {
    std::vector<Job *> Added;
    Added.reserve(Tasks.size());
    for (Task &Next : Tasks)
      Added.push_back(&Jobs.emplace_back(Job{std::move(Next)}));
    Workers.run(Added);
  };
  RunAll(Units.Chosen);
  StringSet<> Loose = findLooseEnds(
      map_to_vector(Jobs, [](const Job &Done) { return &Done.Got.Result; }));
  auto Unread = std::ranges::partition(Units.Others, [&](const Task &Other) {
    return !Loose.empty() && namesAny(Other.Source.File, Loose);
  });
  RunAll(MutableArrayRef(Units.Others).drop_back(Unread.size()));
  Definitions Defined = findDefinitions(Jobs);
  Workers.run(shareLaunches(Jobs, Defined).getArrayRef());

  ProjectResult Result{{std::move(Units.Problems)}};
  Result.Units = Result.Merged.Warnings.size() + Units.Chosen.size();
  if (Fixes == FixUse::Applied)
    Result.WithheldFixes =
        withholdHarmfulFixes(Jobs, {Unread.begin(), Unread.end()}, Workers);
  StringSet<> LaunchFiles;
  for (auto [Index, Next] : enumerate(Jobs)) {
    if (Index >= Units.Chosen.size())
      keepWhatConcerns(Next, LaunchFiles);
    else
      for (const LaunchResult &Launch : Next.Got.Result.Launches)
        LaunchFiles.insert(Launch.At.File);
    if (!Next.Got.Failure.empty())
      Result.Merged.Warnings.push_back(
          failedUnit(Next.Asked.Source.File, Next.Got.Failure));
    noteFixedContents(Next.Got, Result.FixedContents);
    Result.Merged.append(std::move(Next.Got.Result));
  }
  erase_if(Result.Merged.Warnings, [&](const Warning &Entry) {
    return !Entry.UnlessDefined.empty() &&
           Defined.contains(Entry.UnlessDefined);
  });
  Result.Merged.normalize();
  return Result;
}

} // namespace cuda_warp
