// cuda-warp-lint: runs the checks on a project that is built with nvcc.

#include "checks/Registry.h"
#include "tools/driver/ApplyFixes.h"
#include "tools/driver/EmitDatabase.h"
#include "tools/driver/Print.h"
#include "tools/driver/Record.h"
#include "tools/driver/SelectUnits.h"
#include "tools/formats/Baseline.h"
#include "tools/formats/Formats.h"
#include "tools/formats/Repository.h"
#include "tools/lsp/Serve.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace cuda_warp;

namespace {

enum ExitCode { Clean = 0, Findings = 1, Trouble = 2 };

ExitCode fail(const Twine &Message) {
  WithColor::error(errs(), "cuda-warp-lint") << Message << '\n';
  return Trouble;
}

ExitCode exitCodeFor(ArrayRef<Warning> Warnings) {
  if (any_of(Warnings, std::mem_fn(&Warning::isUnanalyzed)))
    return Trouble;
  return Warnings.empty() ? Clean : Findings;
}

ExitCode listChecks() {
  for (const CheckInfo &Check : allChecks())
    outs() << formatv("{0,-25} {1}\n", Check.Name, Check.Summary);
  return Clean;
}

/// The plugin lies in ../lib, in the build folder and in every installation.
ExitCode printPluginPath(const char *Program) {
  SmallString<256> Path(sys::fs::getMainExecutable(Program, nullptr));
  sys::path::append(Path, "../../lib/libCudaWarpTidy.so");
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(Path))
    return fail("the plugin is not at '" + Path + "'; build or install it");
  outs() << Path << '\n';
  return Clean;
}

ExitCode emit(const Selection &Units, StringRef Destination) {
  printWarnings(errs(), Units.Problems, /*WithPictures=*/false);
  Expected<std::string> Path = emitDatabase(Units.Chosen, Destination);
  if (!Path)
    return fail(toString(Path.takeError()));
  errs() << "cuda-warp-lint: wrote " << counted(Units.Chosen.size(), "unit")
         << " to " << *Path << '\n';
  return exitCodeFor(Units.Problems);
}

/// Keeps one line up to date, and clears it at the end.
void showProgress(size_t Finished, size_t All, StringRef File) {
  errs() << "\r\033[K";
  if (Finished < All)
    errs() << formatv("[{0}/{1}] {2}", Finished, All,
                      sys::path::filename(File).take_front(60));
}

ExitCode fix(const ProjectResult &Result, bool WithGuesses) {
  FixReport Done = applyFixes(Result, WithGuesses);
  for (const std::string &Failure : Done.Failures)
    fail("not fixed: " + Failure);
  errs() << "cuda-warp-lint: applied " << counted(Done.Applied, "fix", "es")
         << " to " << counted(Done.Files, "file");
  if (Result.WithheldFixes)
    errs() << "; withheld " << Result.WithheldFixes
           << " that may harm another unit";
  if (Done.Deferred)
    errs() << "; run again for " << Done.Deferred << " that overlapped";
  errs() << '\n';
  return Done.Failures.empty() ? Clean : Trouble;
}

void keepChangedLines(LintResult &Result, const ChangedLines &Changed) {
  if (size_t Hidden = std::erase_if(Result.Warnings, [&](const Warning &Entry) {
        return !Changed.concern(Entry);
      }))
    errs() << "cuda-warp-lint: left out " << counted(Hidden, "finding")
           << " outside the changed lines\n";
}

void leaveOutAccepted(LintResult &Result, const Baseline &Accepted) {
  size_t Hidden = std::erase_if(Result.Warnings,
                                std::bind_front(&Baseline::accepts, &Accepted));
  errs() << "cuda-warp-lint: left out " << counted(Hidden, "finding")
         << " of the " << Accepted.size() << " that the baseline accepts\n";
}

void write(const LintResult &Result, const CommandLine &Given,
           raw_ostream &Out) {
  if (Given.Format == OutputFormat::Sarif)
    return writeSarif(Result.Warnings, Out);
  if (Given.Format == OutputFormat::GitHub)
    return writeAnnotations(Result.Warnings, Out);
  Out.enable_colors(Given.UseColor);
  printWarnings(Out, Result.Warnings, Given.Explain);
  if (Given.Coverage)
    printCoverage(Out, Result);
  if (Given.ShowErrors)
    printIgnoredErrors(Out, Result.IgnoredErrors);
}

ExitCode report(ProjectResult &Result, const CommandLine &Given,
                raw_fd_ostream &Out) {
  const LintResult &Merged = Result.Merged;
  write(Merged, Given, Out);
  Out.flush();
  ExitCode Code = exitCodeFor(Merged.Warnings);
  if (std::error_code Bad = Out.error()) {
    Out.clear_error();
    Code = fail("cannot write the findings: " + Bad.message());
  }
  if (Given.Fix)
    Code = std::max(Code, fix(Result, Given.FixNotes));
  printSummary(errs(), Merged, Result.Units);
  return Code;
}

ExitCode lint(Selection Units, CommandLine &Given) {
  // A bad revision or output path is named before the long part starts.
  std::optional<ChangedLines> Changed;
  if (Given.DiffBase)
    if (Error Bad = ChangedLines::since(*Given.DiffBase).moveInto(Changed))
      return fail("--diff-base=" + *Given.DiffBase + ": " +
                  toString(std::move(Bad)));
  std::optional<Baseline> Accepted;
  if (!Given.Baseline.empty())
    if (Error Bad = Baseline::read(Given.Baseline).moveInto(Accepted))
      return fail(toString(std::move(Bad)));
  if (!Given.NewBaseline.empty())
    if (Error Bad = Baseline::checkReplaceable(Given.NewBaseline))
      return fail(toString(std::move(Bad)));
  std::error_code Unwritable;
  raw_fd_ostream Out(Given.OutputPath, Unwritable);
  if (Unwritable)
    return fail("cannot write '" + Given.OutputPath +
                "': " + Unwritable.message());

  if (!Given.Quiet && sys::Process::StandardErrHasColors())
    Given.Run.Progress = showProgress;
  ProjectResult Result = lintProject(
      std::move(Units), Given.Run,
      Given.Fix || Given.Format == OutputFormat::Sarif ? FixUse::Applied
                                                       : FixUse::Shown);
  addFingerprints(Result.Merged.Warnings);
  if (!Given.NewBaseline.empty()) {
    Accepted.emplace(Result.Merged.Warnings);
    if (Error Bad = replaceFile(Given.NewBaseline, Accepted->text()))
      return fail(toString(std::move(Bad)));
  }
  if (Accepted)
    leaveOutAccepted(Result.Merged, *Accepted);
  if (Changed)
    keepChangedLines(Result.Merged, *Changed);
  return report(Result, Given, Out);
}

} // namespace

int main(int argc, const char **argv) {
  Expected<CommandLine> Given = parseCommandLine({argv, argv + argc});
  if (!Given)
    return fail(toString(Given.takeError()));
  if (Given->ListChecks)
    return listChecks();
  if (Given->PrintPluginPath)
    return printPluginPath(argv[0]);
  if (Given->Serve)
    return cuda_warp::lsp::serve({Given->BuildPath, Given->Flags,
                                  Given->CudaPath, Given->ExtraFlags,
                                  Given->PresetFlags, Given->Overrides,
                                  Given->Config, Given->Run.Limits.Time});
  if (Given->Record) {
    Expected<std::string> Path = recordCommands(*Given);
    if (!Path)
      return fail(toString(Path.takeError()));
    errs() << "cuda-warp-lint: wrote " << *Path << '\n';
    return Clean;
  }
  Expected<Selection> Units = selectUnits(*Given);
  if (!Units)
    return fail(toString(Units.takeError()));
  if (!Given->EmitPath.empty())
    return emit(*Units, Given->EmitPath);

  return lint(std::move(*Units), *Given);
}
