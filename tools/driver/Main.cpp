// cuda-warp-lint: runs the checks on a project that is built with nvcc.

#include "checks/Registry.h"
#include "tools/driver/ApplyFixes.h"
#include "tools/driver/EmitDatabase.h"
#include "tools/driver/Print.h"
#include "tools/driver/SelectUnits.h"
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
  if (Done.Deferred)
    errs() << "; run again for " << Done.Deferred << " that overlapped";
  errs() << '\n';
  return Done.Failures.empty() ? Clean : Trouble;
}

ExitCode report(ProjectResult &Result, const CommandLine &Given) {
  const LintResult &Merged = Result.Merged;
  outs().enable_colors(Given.UseColor);
  printWarnings(outs(), Merged.Warnings, Given.Explain);
  if (Given.Coverage)
    printCoverage(outs(), Merged.Sites);
  if (Given.ShowErrors)
    printIgnoredErrors(outs(), Merged.IgnoredErrors);
  outs().flush();
  ExitCode Code = exitCodeFor(Merged.Warnings);
  if (std::error_code Bad = outs().error()) {
    outs().clear_error();
    Code = fail("cannot write the findings: " + Bad.message());
  }
  if (Given.Fix)
    Code = std::max(Code, fix(Result, Given.FixNotes));
  printSummary(errs(), Merged, Result.Units);
  return Code;
}

} // namespace

int main(int argc, const char **argv) {
  Expected<CommandLine> Given = parseCommandLine({argv, argv + argc});
  if (!Given)
    return fail(toString(Given.takeError()));
  if (Given->ListChecks)
    return listChecks();
  Expected<Selection> Units = selectUnits(*Given);
  if (!Units)
    return fail(toString(Units.takeError()));
  if (!Given->EmitPath.empty())
    return emit(*Units, Given->EmitPath);

  if (!Given->Quiet && sys::Process::StandardErrHasColors())
    Given->Run.Progress = showProgress;
  ProjectResult Result = lintProject(std::move(*Units), Given->Run);
  return report(Result, *Given);
}
