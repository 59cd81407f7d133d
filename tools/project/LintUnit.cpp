#include "tools/project/LintUnit.h"
#include "tools/project/Variants.h"
#include "tools/unit/LintPass.h"

using namespace clang;
using llvm::Error;
using llvm::Expected;

namespace cuda_warp {

static size_t countGaps(const LintResult &Pass) {
  return llvm::count_if(Pass.Warnings, std::mem_fn(&Warning::isUnanalyzed));
}

/// Code that one architecture leaves out is no gap if another one has it.
static void dropCoveredGaps(std::vector<LintResult> &Passes) {
  for (LintResult &Pass : Passes) {
    std::vector<Warning> Kept;
    for (const Warning &Entry : Pass.Warnings) {
      auto AlsoHasIt = [&](const LintResult &Other) {
        return llvm::any_of(Other.Warnings, [&](const Warning &Twin) {
          return Twin.isUnanalyzed() && Twin.Main.At == Entry.Main.At;
        });
      };
      if (!Entry.IsAboutArchitecture || llvm::all_of(Passes, AlsoHasIt))
        Kept.push_back(Entry);
    }
    Pass.Warnings = std::move(Kept);
  }
}

LintResult mergePasses(std::vector<LintResult> Passes, bool AreGuessed) {
  dropCoveredGaps(Passes);
  // Code need not compile for an architecture that nobody asked for.
  const LintResult *Best = &*std::ranges::min_element(Passes, {}, countGaps);
  LintResult Merged;
  for (LintResult &Pass : Passes) {
    if (AreGuessed && &Pass != Best) {
      llvm::erase_if(Pass.Warnings, std::mem_fn(&Warning::isUnanalyzed));
      Pass.IgnoredErrors.clear();
      llvm::erase_if(Pass.Kernels, [](const KernelResult &Kernel) {
        return Kernel.Status != KernelStatus::Judged;
      });
    }
    Merged.append(std::move(Pass));
  }
  Merged.normalize();
  return Merged;
}

static Expected<LintResult>
lintArchitectures(const Task &Job, const Store &Shelf,
                  const IntrusiveRefCntPtr<RecordingFileSystem> &Disk) {
  const Unit &Source = Job.Source;
  bool CanDiffer = flagsMentionArchitecture(Source);
  PassSettings Settings{Job.Options, Job.ExternalLaunches, Job.AvoidsHelpers,
                        Job.IsPlain};
  if (Source.Architectures.size() > 1)
    Settings.BeforeParse = [&](CompilerInstance &Compiler) {
      watchForArchitectureMacros(Compiler.getPreprocessor(), CanDiffer);
    };

  std::vector<LintResult> Passes;
  std::set<uint64_t> Seen;
  for (Architecture Target : Source.Architectures) {
    std::unique_ptr<CompilerInvocation> Invocation;
    if (Error Bad = makeInvocation(Source, Target, Disk).moveInto(Invocation))
      return Bad;
    if (!Passes.empty() && !Seen.insert(hashTokens(*Invocation, Disk)).second)
      continue;
    CompilerInvocation Quick = *Invocation;
    Quick.getFrontendOpts().DisableFree = Target == Source.Architectures.back();
    ImageFinder Images{Source,     Target, *Invocation, Job.Images,
                       Job.Edited, Disk,   Shelf};
    Settings.FindImage = [&](const Lessons &Known) {
      const Precompiled *Found = Images.find(Known);
      CanDiffer |= Found && Found->MentionsArchitecture;
      return Found;
    };
    if (Error Bad = lintPass(Quick, withUnsaved(Disk, Job.Edited), Settings)
                        .moveInto(Passes.emplace_back()))
      return Bad;
    Images.note(Passes.back());
    if (!CanDiffer || Target == Source.Architectures.back())
      break;
    if (Seen.empty())
      Seen.insert(hashTokens(*Invocation, Disk));
  }
  return mergePasses(std::move(Passes), Source.ArchitecturesAreGuessed);
}

Outcome lintUnit(const Task &Job, const Store &Shelf) {
  auto Disk = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(
      diskFrom(Job.Source.Directory));
  Expected<LintResult> Result = lintArchitectures(Job, Shelf, Disk);
  if (!Result)
    return {.Failure = toString(Result.takeError())};
  return {std::move(*Result), Disk->inputs()};
}

} // namespace cuda_warp
