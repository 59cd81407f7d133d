#include "tools/unit/Collector.h"
#include "checks/OrderWording.h"
#include "checks/Wording.h"
#include "tools/nvcc/Translate.h"
#include "tools/unit/Picture.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_warp {

Span Collector::spanAt(FileID File, unsigned Offset, unsigned Length) {
  auto [Path, IsNew] = Paths.try_emplace(File);
  if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
      IsNew && Entry) {
    SmallString<256> Whole(Entry->getName());
    Sources.getFileManager().makeAbsolutePath(Whole);
    Path->second = absolutePath(Whole, "/");
  }
  if (Path->second.empty())
    return {};
  return {Path->second,
          Offset,
          Length,
          Sources.getLineNumber(File, Offset),
          Sources.getColumnNumber(File, Offset),
          Sources.getLineNumber(File, Offset + Length),
          Sources.getColumnNumber(File, Offset + Length)};
}

Span Collector::spanAt(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  return spanAt(File, Offset, 0);
}

Span Collector::spanOf(SourceRange Tokens) {
  Span First = spanAt(Tokens.getBegin()), Last = spanAt(Tokens.getEnd());
  return First.File.empty() || First.File != Last.File ||
                 Last.Offset < First.Offset
             ? First
             : spanAt(First.File, First.Offset, Last.Offset - First.Offset);
}

Span Collector::spanAt(StringRef File, unsigned Offset, unsigned Length) {
  OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(File);
  if (File.empty() || !Entry)
    return {};
  return spanAt(Sources.getOrCreateFileID(*Entry, SrcMgr::C_User), Offset,
                Length);
}

SiteResult Collector::convert(const Site &Reached) {
  std::string Path;
  auto AddStep = [&](SourceLocation Loc) {
    for (SourceLocation Part : {Loc, Sources.getSpellingLoc(Loc)}) {
      Span Step = spanAt(Part);
      Path += Step.File + ":" + std::to_string(Step.Offset);
    }
  };
  for (SourceRange Call : Reached.Calls)
    AddStep(Call.getBegin());
  AddStep(Reached.OperationLoc);
  return {spanAt(Reached.Loc),
          Reached.Kernel,
          Reached.Operation,
          Reached.Shape ? Reached.Shape->str() : "",
          llvm::xxh3_64bits(Path),
          Reached.Status,
          Reached.Reason ? describe(*Reached.Reason).str() : "",
          Reached.Threads.empty() ? "" : Reached.Threads.str(),
          Reached.ThreadsAreExact,
          Reached.Objects};
}

KernelResult Collector::convert(const KernelRecord &Kernel) {
  KernelResult Converted{spanAt(Kernel.Loc), Kernel.Name, Kernel.MangledName,
                         Kernel.IsExternallyVisible, Kernel.Arguments};
  if (!Kernel.Obstacle) {
    Converted.Details =
        Kernel.Assumed ? describeAssumption(*Kernel.Assumed) : "";
    return Converted;
  }
  GapKind Kind = Kernel.Obstacle->Kind;
  Converted.Status =
      Kind == GapKind::NotInstantiated ? KernelStatus::NotInstantiated
      : Kind == GapKind::NoLaunch || Kernel.Obstacle->isAboutArchitecture()
          ? KernelStatus::NotInThisUnit
          : KernelStatus::NotJudged;
  Converted.Details = describeObstacle(*Kernel.Obstacle);
  return Converted;
}

void Collector::addReport(const Report &Analysed, const ASTContext &Context) {
  for (const Site &Reached : Analysed.Sites)
    Result.Sites.push_back(convert(Reached));
  for (const OrderRecord &Order : Analysed.Orders)
    Result.Orders.push_back({spanAt(Order.Loc), Order.Kernel, Order.MangledName,
                             Order.Shape ? Order.Shape->str() : "",
                             Order.ClusterSize, Order.HasMbarriers,
                             Order.Status, describe(Order, Sources),
                             Order.IsAboutRaces});
  for (const KernelRecord &Kernel : Analysed.Kernels)
    Result.Kernels.push_back(convert(Kernel));
  for (const LaunchRecord &Launch : Analysed.Launches)
    Result.Launches.push_back({spanAt(Launch.Loc), Launch.Name,
                               Launch.MangledName, Launch.Shape,
                               Launch.KernelIsDefinedHere});
  Result.CanIncludeHelpers = Analysed.CanIncludeHelpers;
  for (const Finding &Found : Analysed.Findings) {
    Warning &Extra =
        Extras[{spanAt(Found.Loc), describe(Found, Context).Warning}];
    if (Found.Hang)
      for (TimelineRow &Row : describeTimeline(*Found.Hang))
        Extra.Flow.push_back(
            {spanAt(Row.Loc), std::move(Row.Role), std::move(Row.Action)});
    Extra.Picture = Found.Hang ? drawTimeline(Extra.Flow) : drawFinding(Found);
    for (SourceRange Cause :
         llvm::concat<const SourceRange>(Found.Guards, Found.OuterGuards,
                                         Found.MaskDefinitions, Found.Context))
      Extra.Causes.push_back(spanOf(Cause));
  }
  GapCauses.insert_range(Analysed.HarmfulErrors);
  for (const Gap &Unseen : Analysed.Gaps) {
    GapCauses.insert(Unseen.CauseLoc);
    Warning &Extra = Extras[{spanAt(Unseen.Loc), describe(Unseen).Warning}];
    Extra.IsAboutArchitecture = Unseen.isAboutArchitecture();
    Extra.IsAboutIdleKernel = Unseen.Kind == GapKind::NotInstantiated ||
                              Unseen.Kind == GapKind::NoLaunch;
  }
}

void Collector::addMissingKernel(const LaunchRecord &Launch,
                                 const std::string &Text) {
  Extras[{spanAt(Launch.Loc), Text}].UnlessDefined = Launch.MangledName;
}

Remark Collector::convert(const tooling::DiagnosticMessage &Given) {
  Remark Converted{spanAt(Given.FilePath, Given.FileOffset, 0), Given.Message};
  for (const tooling::FileByteRange &Range : Given.Ranges)
    Converted.Ranges.push_back(
        spanAt(Range.FilePath, Range.FileOffset, Range.Length));
  for (const auto &File : Given.Fix)
    for (const tooling::Replacement &Change : File.second)
      Converted.Fix.push_back(
          {spanAt(Change.getFilePath(), Change.getOffset(), Change.getLength()),
           Change.getReplacementText().str()});
  llvm::sort(Converted.Fix);
  return Converted;
}

void Collector::addWarning(const tidy::ClangTidyError &Reported) {
  Remark Main = convert(Reported.Message);
  Warning Converted = Extras[{Main.At, Main.Text}];
  Converted.Check = Reported.DiagnosticName;
  Converted.IsError = Reported.IsWarningAsError ||
                      Reported.DiagLevel == tooling::Diagnostic::Error;
  // An error in a -D or an -include has no file of its own.
  if (Main.At.File.empty())
    Main.At = spanAt(Sources.getMainFileID(), 0, 0);
  Converted.Main = std::move(Main);
  for (const tooling::DiagnosticMessage &Note : Reported.Notes)
    Converted.Notes.push_back(convert(Note));
  Result.Warnings.push_back(std::move(Converted));
}

void Collector::addCompileError(SourceLocation Loc, std::string Text) {
  if (Loc.isInvalid() || !GapCauses.contains(Loc))
    Result.IgnoredErrors.push_back({spanAt(Loc), std::move(Text)});
}

} // namespace cuda_warp
