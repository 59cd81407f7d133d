#include "checks/Wording.h"
#include "checks/HazardWording.h"
#include "checks/OrderWording.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cuda_warp {

static constexpr size_t LongestQuote = 72, MostNumbers = 8;

/// The guard's text on one line, or nothing when it is too long to quote.
static std::string quoteOf(SourceRange Guard, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  StringRef Text = Lexer::getSourceText(CharSourceRange::getTokenRange(Guard),
                                        Sources, Context.getLangOpts());
  if (Text.empty())
    Text = Lexer::getSourceText(
        CharSourceRange::getTokenRange(Sources.getSpellingLoc(Guard.getBegin()),
                                       Sources.getSpellingLoc(Guard.getEnd())),
        Sources, Context.getLangOpts());
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  std::string Line = llvm::join(Words, " ");
  return Line.size() > LongestQuote ? "" : Line;
}

static std::string blockOf(const Finding &Found) {
  std::string Shape = Found.Shape.str();
  // "an 8x4x2", "an 11x2x1", "an 18x2x1"
  bool Vowel = Shape[0] == '8' || Found.Shape.X == 11 || Found.Shape.X == 18;
  return (Vowel ? "an " : "a ") + Shape + " block";
}

static std::string assumptionOf(const Finding &Found) {
  const LaunchShape &Given = Found.Source.Given;
  SmallVector<std::string> Extents;
  if (!Given.X)
    Extents.push_back(formatv("x = {0}", Found.Shape.X));
  if (!Given.Y)
    Extents.push_back(formatv("y = {0}", Found.Shape.Y));
  if (!Given.Z)
    Extents.push_back(formatv("z = {0}", Found.Shape.Z));
  if (Extents.empty())
    return "";
  return " (taking the run-time " + llvm::join(Extents, ", ") + ")";
}

/// The first half of most messages: who gets to the instruction.
static std::string whoArrives(const Finding &Found, const ASTContext &Context) {
  std::string Count = describe(Found.What.Threads);
  std::string Who = (Found.What.MoreMayArrive ? "at least " : "") + Count +
                    " of " + blockOf(Found) + assumptionOf(Found);
  if (Found.Guards.empty())
    return Who +
           (Found.What.Threads.size() > 1 && !StringRef(Count).starts_with("1 ")
                ? " get here"
                : " gets here");
  std::string Quote = quoteOf(Found.Guards[0], Context);
  return (Quote.empty() ? "this condition" : "'" + Quote + "'") +
         (Found.GuardIsNegated ? " lets through " : " selects ") + Who;
}

/// The offenders in the first warp that has any, such as "lanes 5-31 of warp
/// 0".
static std::string lanesOf(const ThreadSet &Threads) {
  unsigned Warp = Threads.first() / WarpSize % MaxWarps;
  ThreadSet Lanes = ThreadSet::ofWarp(0, Threads.lanesOf(Warp));
  return formatv("{0} {1} of warp {2}", Lanes.size() == 1 ? "lane" : "lanes",
                 Lanes.str(), Warp);
}

static std::string warningFor(const Finding &Found, const ASTContext &Context) {
  const Fault &What = Found.What;
  std::string Who = whoArrives(Found, Context);
  std::string Block = blockOf(Found) + assumptionOf(Found);
  std::string Operation = "'" + Found.Operation + "'";
  switch (What.Kind) {
  case FaultKind::WrongThreads:
    return formatv("{0}, but {1} {2}", Who, Operation, describe(Found.Rule));
  case FaultKind::NoThread:
    return formatv("{0}, so {1} never runs", Who, Operation);
  case FaultKind::MixedAllocators:
    return formatv("warp {0} of {1} runs {2} after warp {3} did, but repeated "
                   "allocations must come from one warp",
                   What.Actual, Block, Operation, What.Expected);
  case FaultKind::OperandDiffers:
    return formatv("all lanes of a warp must give {0} the same {1}, but {2} of "
                   "{3} give another",
                   Operation,
                   Found.Rule == Contract::WholeWarps ? "address" : "count",
                   lanesOf(What.Offenders), Block);
  case FaultKind::MasksDiffer:
    return formatv("the mask {0:x8} of {1} waits for {2} of {3}, which give "
                   "the mask {4:x8}",
                   What.Expected, Operation, lanesOf(What.Offenders), Block,
                   What.Actual);
  case FaultKind::BarrierNumber:
    return formatv("{0} of {1} give {2} the number {3}, but a block's barriers "
                   "are 0 to {4}",
                   lanesOf(What.Offenders), Block, Operation, What.Actual,
                   What.Expected - 1);
  case FaultKind::BarrierNumbersDiffer:
    return formatv(
        "{0} waits for {1} at one barrier, but {2} of {3} give another number",
        Operation,
        Found.Rule == Contract::BlockBarrier ? "the whole block"
                                             : "whole warps",
        counted(What.Offenders.size(), "thread"), Block);
  case FaultKind::MixedReduction:
    return formatv("{0} shares its barrier with {1} of {2}, but a reduction "
                   "cannot be mixed with a plain sync or arrival",
                   Operation, counted(What.Offenders.size(), "other thread"),
                   Block);
  case FaultKind::WaitWithoutArrival:
    return formatv("{0} waits for every thread of the cluster to arrive, but "
                   "none of {1} ever does",
                   Operation, Block);
  case FaultKind::PartialPrimitive:
    return formatv("{0}, but {1} needs all {2}", Who, Operation,
                   counted(Found.Shape.threads(), "thread"));
  case FaultKind::CallerOutsideMask:
    return formatv("the mask {0:x8} of {1} leaves out its own callers, {2} of "
                   "{3}",
                   What.Expected, Operation, lanesOf(What.Offenders), Block);
  case FaultKind::MaskedLanesAbsent:
    return formatv("{0}, but the mask {1:x8} of {2} also waits for {3}", Who,
                   What.Expected, Operation, lanesOf(What.Offenders));
  case FaultKind::AbsentLaneRead:
    return formatv("{0} reads lanes that take no part in it in {1}, and the "
                   "undefined value is used by {2}",
                   Operation, Block, lanesOf(What.Offenders));
  case FaultKind::SourceLaneFromX:
    return formatv("the source lane of {0} is built from threadIdx.x alone, "
                   "which is not the lane id for {1} of {2}",
                   Operation, describe(What.Offenders), Block);
  case FaultKind::PartialBarrier:
    return formatv("{0}, but {1} also waits for the {2} that did not exit", Who,
                   Operation, counted(What.Offenders.size(), "other thread"));
  case FaultKind::SplitBarrier:
    return formatv("{0}, but {1} must be the same instruction for the whole "
                   "block, and {2} wait at another",
                   Who, Operation, counted(What.Offenders.size(), "thread"));
  case FaultKind::BarrierCount:
    return formatv("{0} counts {1}, but its arriving and waiting sides add up "
                   "to {2} in {3}",
                   Operation, counted(What.Expected, "thread"), What.Actual,
                   Block);
  case FaultKind::ArrivalCount:
    return formatv("{0}; the mbarrier gets {1} per phase, but its count is {2}",
                   Who, counted(What.Actual, "arrival"), What.Expected);
  case FaultKind::SlotOverwritten:
    return formatv("{0} of {1} store their values to one shared slot, because "
                   "threadIdx.x alone does not tell them apart",
                   counted(What.Offenders.warpCount(), "warp"), Block);
  case FaultKind::StatedShapeDiffers:
    return formatv("{0} states a block of {1} threads, but the launch has {2}",
                   Operation, What.Declared.str(), Block);
  case FaultKind::LaunchBoundsExceeded:
    return formatv(
        "the launch bounds of {0} allow {1}, so its launch with {2} fails",
        Operation, counted(What.Expected, "thread"), Block);
  case FaultKind::DeclaredShapeDiffers:
    return formatv("{0} is declared for {1} threads, but runs in {2}",
                   Operation, What.Declared.str(), Block);
  }
  llvm_unreachable("every fault has its words");
}

/// Such as "with n = 100, in block 0".
static std::string describe(const WitnessInput &Input) {
  std::string Text;
  for (const auto &[Name, Number] :
       ArrayRef(Input.Numbers).take_front(MostNumbers))
    Text +=
        formatv("{0}{1} = {2}, ", Text.empty() ? "with " : "", Name, Number);
  if (Input.Numbers.size() > MostNumbers)
    Text += formatv("and {0} more, ", Input.Numbers.size() - MostNumbers);
  auto [X, Y, Z] = Input.Block;
  return Text + (Z   ? formatv("in block ({0}, {1}, {2})", X, Y, Z).str()
                 : Y ? formatv("in block ({0}, {1})", X, Y).str()
                     : formatv("in block {0}", X).str());
}

static StringRef relatedNoteFor(FaultKind Kind) {
  switch (Kind) {
  case FaultKind::MixedAllocators:
    return "the earlier allocation is here";
  case FaultKind::AbsentLaneRead:
    return "the value is used here";
  case FaultKind::SplitBarrier:
  case FaultKind::BarrierNumbersDiffer:
    return "the other threads wait here";
  case FaultKind::ArrivalCount:
    return "the count is set here";
  case FaultKind::StatedShapeDiffers:
  case FaultKind::LaunchBoundsExceeded:
    return "the kernel states its block here";
  default:
    return "the barrier's other side is here";
  }
}

static void notePath(const Finding &Found, std::vector<NamedLocation> &Notes) {
  if (Found.Rule == Contract::OneValuePerSlot) {
    if (Found.Path.back().Loc != Found.Loc)
      Notes.push_back({Found.Path.back().Loc, "the slot is written here"});
    return;
  }
  StringRef Reached = Found.What.Kind == FaultKind::NoThread
                          ? "would be reached"
                          : "is reached";
  for (const NamedLocation &Step : Found.Path) {
    bool IsFirst = &Step == &Found.Path.front();
    if (&Step == &Found.Path.back()) {
      if (Step.Loc != Found.Loc)
        Notes.push_back({Step.Loc, formatv("'{0}' {1} here", Found.Operation,
                                           IsFirst ? Reached : "is issued")});
    } else if (IsFirst) {
      Notes.push_back({Step.Loc, formatv("'{0}' {1} here, through '{2}'",
                                         Found.Operation, Reached, Step.Name)});
    } else {
      Notes.push_back({Step.Loc, formatv("then through '{0}'", Step.Name)});
    }
  }
}

static void noteShape(const Finding &Found, std::vector<NamedLocation> &Notes) {
  const ShapeSource &Source = Found.Source;
  std::string Block = blockOf(Found);
  if (std::string Assumption = describeAssumption(Source); !Assumption.empty())
    Notes.push_back(
        {Source.Loc,
         Assumption + (Source.isAssumed()
                           ? "; no other block that it allows cures this"
                           : "")});
  else if (Source.Kind == ShapeSource::Configured)
    Notes.push_back(
        {Source.Loc, "the Instantiations option gives this kernel " + Block});
  else if (Source.Kind == ShapeSource::Annotation)
    Notes.push_back({Source.Loc, "declared with " + Block + " here"});
  else if (Source.Kind == ShapeSource::Option)
    Notes.push_back(
        {Source.Loc, "the BlockShapes option gives this kernel " + Block});
  else
    Notes.push_back(
        {Source.Loc, "launched with " + Block + assumptionOf(Found) + " here"});
  if (Source.UserCall.isValid())
    Notes.push_back({Source.UserCall, "the launch is reached from here"});
}

Message describe(const Finding &Found, const ASTContext &Context) {
  if (Found.Hang)
    return describeHang(Found);
  if (Found.Misuse)
    return describeHazard(Found);
  Message Text{warningFor(Found, Context),
               {},
               "use the block-linear index if that was meant; other code "
               "depends on this condition too"};
  if (Found.Witness)
    Text.Warning = formatv("{0}, {1}; keep all threads in, or state the "
                           "precondition with an assert or a host test",
                           describe(*Found.Witness), Text.Warning);
  for (SourceRange Guard : Found.Guards)
    if (Guard.getBegin() != Found.Loc)
      Text.Notes.push_back(
          {Guard.getBegin(), Guard == Found.Guards[0]
                                 ? "the threads are selected here"
                                 : "this condition selects them too"});
  for (SourceRange Guard : Found.OuterGuards)
    Text.Notes.push_back({Guard.getBegin(), "they also pass this condition"});
  notePath(Found, Text.Notes);
  for (SourceRange Definition : Found.MaskDefinitions)
    Text.Notes.push_back({Definition.getBegin(), "the mask comes from here"});
  if (Found.Related.isValid())
    Text.Notes.push_back(
        {Found.Related, relatedNoteFor(Found.What.Kind).str()});
  if (!Found.Path.empty())
    noteShape(Found, Text.Notes);
  return Text;
}

} // namespace cuda_warp
