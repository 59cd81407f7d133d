// The options of cuda-warp-lint.

#ifndef CUDA_WARP_TOOLS_DRIVER_COMMANDLINE_H
#define CUDA_WARP_TOOLS_DRIVER_COMMANDLINE_H

#include "tools/project/Runner.h"
#include "llvm/Support/CommandLine.h"

namespace cuda_warp {

/// Options in any other category are LLVM's own, and are not accepted.
llvm::cl::OptionCategory &lintCategory();

enum class OutputFormat { Text, Sarif, GitHub };

struct CommandLine {
  /// Whether the first word is "lsp", or "record".
  bool Serve = false, Record = false;
  /// Files and folders.
  std::vector<std::string> Paths;
  std::string BuildPath;
  /// What follows "--", if that is there.
  std::optional<std::vector<std::string>> Flags;
  std::vector<std::string> ExtraFlags, PresetFlags;
  std::string CudaPath;
  /// What runs a setup.py.
  std::string Python = "python3";

  clang::tidy::ClangTidyOptions Overrides;
  std::optional<clang::tidy::ClangTidyOptions> Config;
  RunSettings Run;

  bool Fix = false, FixNotes = false;
  bool Explain = false, Coverage = false, ShowErrors = false, Quiet = false;
  bool UseColor = false, ListChecks = false;
  std::string EmitPath;

  OutputFormat Format = OutputFormat::Text;
  /// "-" is the standard output.
  std::string OutputPath = "-";
  std::optional<std::string> DiffBase;
  std::string Baseline, NewBaseline;
  bool PrintPluginPath = false;

  bool runsSetup() const { return llvm::StringRef(BuildPath).ends_with(".py"); }
};

/// Prints and exits for --help and --version.
llvm::Expected<CommandLine>
parseCommandLine(llvm::ArrayRef<const char *> Words);

} // namespace cuda_warp

#endif
