#include "tools/driver/Print.h"
#include "checks/OrderWording.h"
#include "tools/driver/PrintKernels.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::formatv;

namespace cuda_warp {
namespace {

class RemarkPrinter {
public:
  explicit RemarkPrinter(raw_ostream &Out)
      : Out(Out), Engine(DiagnosticIDs::create(), Options, &Silence,
                         /*ShouldOwnClient=*/false),
        Files(FileSystemOptions()), Sources(Engine, Files) {
    Options.ShowColors = Out.colors_enabled();
  }

  void print(const Remark &Part, DiagnosticsEngine::Level Level,
             StringRef Suffix = "") {
    SmallVector<CharSourceRange> Ranges;
    for (const Span &Underlined : Part.Ranges)
      Ranges.push_back(rangeOf(Underlined));
    // An added #include would stretch the excerpt to the top of the file.
    SmallVector<FixItHint> Hints;
    for (const TextEdit &Change : Part.Fix)
      if (!StringRef(Change.Text).ends_with("\n"))
        Hints.push_back(FixItHint::CreateReplacement(rangeOf(Change.Replaced),
                                                     Change.Text));
    SourceLocation Loc = rangeOf(Part.At).getBegin();
    if (Loc.isInvalid() && !Part.At.File.empty())
      Out << Part.At.File << ": ";
    TextDiagnostic(Out, Language, Options)
        .emitDiagnostic(FullSourceLoc(Loc, Sources), Level,
                        Part.Text + Suffix.str(), Ranges, Hints);
  }

private:
  CharSourceRange rangeOf(const Span &Text) {
    OptionalFileEntryRef File = Files.getOptionalFileRef(Text.File);
    if (!File || File->getSize() < Text.Offset + Text.Length)
      return {};
    SourceLocation Begin = Sources.getComposedLoc(
        Sources.getOrCreateFileID(*File, SrcMgr::C_User), Text.Offset);
    return CharSourceRange::getCharRange(Begin,
                                         Begin.getLocWithOffset(Text.Length));
  }

  raw_ostream &Out;
  LangOptions Language;
  DiagnosticOptions Options;
  IgnoringDiagConsumer Silence;
  DiagnosticsEngine Engine;
  FileManager Files;
  SourceManager Sources;
};

std::string placeOf(const Span &At) {
  return At.File.empty()
             ? ""
             : formatv("{0}:{1}:{2}: ", At.File, At.Line, At.Column).str();
}

std::string lineOf(const SiteResult &Site) {
  std::string Line =
      formatv("{0}{1}: '{2}' in '{3}', block {4}", placeOf(Site.At),
              describe(Site.Status), Site.Operation, Site.Kernel,
              Site.Shape.empty() ? "unknown" : Site.Shape);
  if (!Site.Threads.empty())
    Line += (Site.ThreadsAreExact ? ", threads " : ", at most threads ") +
            Site.Threads;
  return Site.Reason.empty() ? Line : Line + ": " + Site.Reason;
}

} // namespace

void printWarnings(raw_ostream &Out, ArrayRef<Warning> Warnings,
                   bool WithPictures) {
  RemarkPrinter Printer(Out);
  for (const Warning &Entry : Warnings) {
    bool IsPromoted = Entry.IsError && !Entry.isUnanalyzed();
    Printer.print(
        Entry.Main,
        Entry.IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
        " [" + Entry.Check + (IsPromoted ? ",-warnings-as-errors]" : "]"));
    for (const Remark &Note : Entry.Notes)
      Printer.print(Note, DiagnosticsEngine::Note);
    if (WithPictures && !Entry.Picture.empty())
      for (StringRef Line : llvm::split(StringRef(Entry.Picture).rtrim(), '\n'))
        Out << "        " << Line << '\n';
  }
}

void printCoverage(raw_ostream &Out, const LintResult &Result) {
  for (const KernelResult &Kernel : Result.Kernels)
    if (Kernel.Status != KernelStatus::Judged || !Kernel.Arguments.empty() ||
        !Kernel.Details.empty())
      Out << placeOf(Kernel.At) << coverageOf(Kernel) << '\n';

  // Sites that differ only in their chain of calls share a line.
  llvm::MapVector<std::string, size_t, llvm::StringMap<unsigned>> Lines;
  for (const SiteResult &Site : Result.Sites)
    ++Lines[lineOf(Site)];
  for (const auto &[Line, Count] : Lines)
    Out << Line << (Count > 1 ? " (" + counted(Count, "site") + ")\n" : "\n");

  for (const OrderVerdict &Order : Result.Orders) {
    Out << formatv("{0}{1} {2}: '{3}', block {4}", placeOf(Order.At),
                   Order.IsAboutRaces ? "races" : "order",
                   describe(Order.Status), Order.Kernel,
                   Order.Shape.empty() ? "unknown" : Order.Shape);
    if (Order.ClusterSize > 1)
      Out << ", cluster of " << Order.ClusterSize;
    if (Order.HasMbarriers)
      Out << ", with mbarriers";
    Out << (Order.Details.empty() ? "" : ": ") << Order.Details << '\n';
  }
}

void printIgnoredErrors(raw_ostream &Out, ArrayRef<IgnoredError> Errors) {
  for (const IgnoredError &Entry : Errors)
    Out << placeOf(Entry.At) << "ignored: " << Entry.Text << '\n';
}

void printSummary(raw_ostream &Out, const LintResult &Result, size_t Units) {
  auto Sites = [&](SiteStatus Status) {
    return std::ranges::count(Result.Sites, Status, &SiteResult::Status);
  };
  Out << formatv(
      "cuda-warp-lint: {0}, {1}, {2} of {3} with a known shape; sites: {4} "
      "proved, {5} faulty, {6} undecided",
      counted(Units, "unit"),
      counted(llvm::count_if(Result.Kernels,
                             [](const KernelResult &Kernel) {
                               return Kernel.Status !=
                                      KernelStatus::NotInstantiated;
                             }),
              "kernel"),
      llvm::count_if(
          Result.Launches,
          [](const LaunchResult &Launch) { return Launch.Shape.isExact(); }),
      counted(Result.Launches.size(), "launch", "es"),
      Sites(SiteStatus::Proved), Sites(SiteStatus::Faulty),
      Sites(SiteStatus::Undecided));
  if (size_t Checked = Sites(SiteStatus::Checked))
    Out << "; " << counted(Checked, "site") << " checked";
  Out << "; kernels: " << summarizeKernels(Result.Kernels);
  for (bool OfRaces : {false, true}) {
    auto Own =
        llvm::make_filter_range(Result.Orders, [&](const OrderVerdict &Order) {
          return Order.IsAboutRaces == OfRaces;
        });
    auto Count = [&](OrderStatus Status) {
      return llvm::count_if(Own, [&](const OrderVerdict &Order) {
        return Order.Status == Status;
      });
    };
    if (!Own.empty())
      Out << formatv("; {0}: {1} checked, {2} faulty, {3} undecided",
                     OfRaces ? "races" : "order", Count(OrderStatus::Checked),
                     Count(OrderStatus::Faulty), Count(OrderStatus::Undecided));
  }
  if (size_t Gaps =
          llvm::count_if(Result.Warnings, std::mem_fn(&Warning::isUnanalyzed)))
    Out << "; " << Gaps << " not analysed";
  if (size_t Errors = Result.IgnoredErrors.size())
    Out << "; " << counted(Errors, "compile error") << " ignored";
  Out << '\n';
}

} // namespace cuda_warp
