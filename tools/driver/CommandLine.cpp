#include "tools/driver/CommandLine.h"
#include "checks/CheckOptions.h"
#include "checks/Registry.h"
#include "tools/nvcc/Torch.h"
#include "tools/unit/Config.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace cuda_warp {

cl::OptionCategory &lintCategory() {
  static cl::OptionCategory Category("cuda-warp-lint options");
  return Category;
}

static constexpr const char *Overview =
    R"(finds the wrong threads at warp-collective CUDA instructions.

  cuda-warp-lint -p build                     every CUDA unit of a project
  cuda-warp-lint -p build src/k.cu            some of them
  cuda-warp-lint k.cu -- -arch=sm_100a -Iinc  flags as nvcc or clang spells them
  cuda-warp-lint -p setup.py                  the extensions of a PyTorch project
  cuda-warp-lint record [-- argument...]      write setup.py's commands to build/
  cuda-warp-lint lsp                          a language server for an editor

Exit status: 0 clean, 1 findings, 2 bad usage or code that was not analysed.
)";

namespace {
template <typename T, typename Option = cl::opt<T>> struct Flag : Option {
  Flag(StringRef Name, StringRef Value, StringRef Help)
      : Option(Name, cl::value_desc(Value), cl::desc(Help),
               cl::cat(lintCategory())) {}
};
using Text = Flag<std::string>;
struct Switch : Flag<bool> {
  Switch(StringRef Name, StringRef Help) : Flag(Name, "", Help) {}
};

cl::list<std::string> Paths(cl::Positional,
                            cl::desc("[file or folder...] [-- flag...]"),
                            cl::cat(lintCategory()));
Text BuildPath("p", "path",
               "A compile_commands.json or build.ninja, their folder, or a "
               "setup.py");
Flag<std::string, cl::list<std::string>>
    ExtraFlags("extra-arg", "flag", "Add a flag to every command");
Text CudaPath("cuda-path", "folder", "The CUDA toolkit to parse with");
cl::opt<std::string>
    Torch("torch", cl::ValueOptional, cl::value_desc("python or folder"),
          cl::desc("Add PyTorch's headers and macros (default: python3's)"),
          cl::cat(lintCategory()));

Text Checks("checks", "globs", "Checks to turn on, or off with '-'");
Text WarningsAsErrors("warnings-as-errors", "globs",
                      "Checks to print as errors");
Text HeaderFilter("header-filter", "regex",
                  "Headers to report in (default: all)");
Text ExcludeHeaders("exclude-header-filter", "regex",
                    "Headers not to report in");
Switch SystemHeaders("system-headers", "Report in system headers too");
Text ConfigText("config", "yaml", "Use this instead of .clang-tidy");
Text ConfigFile("config-file", "file", "Read this instead of .clang-tidy");
Switch Strict("strict", "Fail on any kernel that was not judged");
Switch ListChecks("list-checks", "List the checks and exit");

Switch FixWarnings("fix", "Apply the fixes");
Switch FixNotes("fix-notes", "Apply the fixes, and those that notes suggest");
Switch Explain("explain", "Draw the threads of each finding");
Switch Coverage("coverage", "List every operation site with its verdict");
Switch ShowErrors("show-compile-errors",
                  "List the compile errors that hid nothing");
Switch Quiet("quiet", "Show no progress");
Switch UseColor("use-color", "Colour the output (default: on a terminal)");
Text EmitPath("emit-compile-commands", "folder",
              "Write the commands for stock clang-tidy and clangd, and exit");
Switch PrintPluginPath("print-plugin-path",
                       "Print the path for clang-tidy's --load, and exit");

cl::opt<OutputFormat> Format(
    "format", cl::desc("How to write the findings"), cl::cat(lintCategory()),
    cl::values(clEnumValN(OutputFormat::Text, "text", "As clang-tidy does"),
               clEnumValN(OutputFormat::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(OutputFormat::GitHub, "github",
                          "Annotations for GitHub Actions")));
Text OutputPath("output", "file", "Write the findings to this file");
Text DiffBase("diff-base", "revision",
              "Report only on the lines changed since this git revision");
Text Baseline("baseline", "file", "Leave out the findings that this lists");
Text NewBaseline("write-baseline", "file",
                 "Accept the findings, and list them in this file");

cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("count"),
         cl::desc("Units to lint at once (default: one per core)"),
         cl::cat(lintCategory()));
Flag<double> Timeout("timeout", "seconds", "Limit for one unit (default: 600)");
Switch NoCache("no-cache", "Neither read nor write the cache");
Switch PlainParse("plain-parse",
                  "Parse every function body, and precompile nothing");
Text CacheFolder("cache-dir", "folder",
                 "Where the cache is (default: ~/.cache/cuda-warp-lint)");

template <typename T>
void copyIfGiven(const cl::opt<T> &Option, std::optional<T> &To) {
  if (Option.getNumOccurrences())
    To = Option.getValue();
}

void removeForeignOptions() {
  SmallVector<cl::Option *> Foreign;
  for (const auto &[Name, Option] : cl::getRegisteredOptions())
    if (!is_contained(Option->Categories, &lintCategory()) &&
        !is_contained({"h", "help", "version"}, Name) &&
        !is_contained(Foreign, Option))
      Foreign.push_back(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

Error readTidyOptions(CommandLine &Result) {
  for (const Text *Pattern : {&HeaderFilter, &ExcludeHeaders})
    if (std::string Why; !Pattern->empty() && !Regex(*Pattern).isValid(Why))
      return createStringError("--" + Pattern->ArgStr + "='" + *Pattern +
                               "' is not a regular expression: " + Why);
  copyIfGiven(Checks, Result.Overrides.Checks);
  copyIfGiven(WarningsAsErrors, Result.Overrides.WarningsAsErrors);
  copyIfGiven(HeaderFilter, Result.Overrides.HeaderFilterRegex);
  copyIfGiven(ExcludeHeaders, Result.Overrides.ExcludeHeaderFilterRegex);
  copyIfGiven(SystemHeaders, Result.Overrides.SystemHeaders);
  if (Strict) {
    std::optional<std::string> &Globs = Result.Overrides.Checks;
    Globs =
        (Globs ? *Globs + "," : "") + checkName(CheckKind::Unanalyzed).str();
    Result.Overrides.CheckOptions[StrictKey] = "true";
  }
  if (!ConfigText.empty() && !ConfigFile.empty())
    return createStringError("give --config or --config-file, not both");
  if (!ConfigText.empty())
    return parseConfig(ConfigText, "--config").moveInto(Result.Config);
  if (ConfigFile.empty())
    return Error::success();
  auto File = MemoryBuffer::getFile(ConfigFile);
  if (!File)
    return createFileError(ConfigFile, File.getError());
  return parseConfig((*File)->getBuffer(), ConfigFile).moveInto(Result.Config);
}

Error readRunSettings(RunSettings &Run) {
  Run.Limits.Parallel = hardware_concurrency(Jobs).compute_thread_count();
  if (Timeout.getNumOccurrences() && !(Timeout > 0))
    return createStringError("--timeout must be more than 0 seconds");
  if (Timeout.getNumOccurrences())
    Run.Limits.Time = std::chrono::duration<double>(Timeout.getValue());
  SmallString<128> Folder(CacheFolder);
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "cuda-warp-lint");
  Run.IsPlain = PlainParse;
  if (!NoCache)
    Run.CacheFolder = std::string(Folder);
  return Error::success();
}

Error readOutputOptions(CommandLine &Result) {
  if (Format != OutputFormat::Text && (Explain || Coverage || ShowErrors))
    return createStringError("--explain, --coverage and --show-compile-errors "
                             "need --format=text");
  // As in "--output k.cu", with the file's name forgotten.
  if (is_contained({".cu", ".cuh", ".h", ".hpp", ".c", ".cc", ".cpp"},
                   sys::path::extension(OutputPath)) ||
      sys::path::filename(OutputPath) == "compile_commands.json")
    return createStringError("--output would overwrite '" + OutputPath +
                             "', which is a source file or a database");
  Result.Format = Format;
  if (OutputPath.getNumOccurrences())
    Result.OutputPath = OutputPath;
  copyIfGiven(DiffBase, Result.DiffBase);
  if (!Baseline.empty() && !NewBaseline.empty())
    return createStringError("give --baseline or --write-baseline, not both");
  if (!NewBaseline.empty() && Result.DiffBase)
    return createStringError("a baseline lists every finding, so "
                             "--write-baseline takes no --diff-base");
  Result.Baseline = Baseline;
  Result.NewBaseline = NewBaseline;
  Result.PrintPluginPath = PrintPluginPath;
  return Error::success();
}

Error readBuildOptions(CommandLine &Result) {
  Result.BuildPath = BuildPath;
  StringRef Where = Torch.empty() ? Result.Python : Torch.getValue();
  // A setup.py gives torch's flags itself.
  if (Result.Record || Result.runsSetup())
    Result.Python =
        (Where + (sys::fs::is_directory(Where) ? "/bin/python3" : "")).str();
  else if (Torch.getNumOccurrences())
    if (Error Bad = torchFlags(Where).moveInto(Result.PresetFlags))
      return Bad;
  append_range(Result.ExtraFlags, ExtraFlags);
  return Error::success();
}

Error refuseWhatNoServerTakes() {
  if (!Paths.empty())
    return createStringError("the language server takes no file, but got '" +
                             Paths.front() + "'; the editor opens them");
  for (const cl::Option *Option : std::initializer_list<const cl::Option *>{
           &FixWarnings, &FixNotes, &Explain, &Coverage, &ShowErrors, &EmitPath,
           &Format, &OutputPath, &DiffBase, &Baseline, &NewBaseline, &Jobs,
           &PlainParse})
    if (Option->getNumOccurrences())
      return createStringError("the language server takes no --" +
                               Option->ArgStr);
  return Error::success();
}

} // namespace

Expected<CommandLine> parseCommandLine(ArrayRef<const char *> Words) {
  CommandLine Result;
  std::vector<const char *> Own =
      Words.take_until([](StringRef Word) { return Word == "--"; });
  if (Own.size() < Words.size())
    Result.Flags.emplace(Words.begin() + Own.size() + 1, Words.end());
  Result.Serve = Own.size() > 1 && StringRef(Own[1]) == "lsp";
  Result.Record = Own.size() > 1 && StringRef(Own[1]) == "record";
  if (Result.Serve || Result.Record)
    Own.erase(Own.begin() + 1);

  removeForeignOptions();
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-warp-lint " CUDA_WARP_VERSION " (LLVM " LLVM_VERSION_STRING
           ")\n";
  });
  // LLVM writes some of its complaints to the standard error stream in any
  // case.
  if (!cl::ParseCommandLineOptions(Own.size(), Own.data(), Overview, &errs()))
    return createStringError("bad usage; compiler flags go after '--'");
  if (Error Bad = readTidyOptions(Result))
    return Bad;
  if (Error Bad = readRunSettings(Result.Run))
    return Bad;
  if (Error Bad = readOutputOptions(Result))
    return Bad;
  if (Result.Serve)
    if (Error Bad = refuseWhatNoServerTakes())
      return Bad;
  Result.Paths = Paths;
  if (Error Bad = readBuildOptions(Result))
    return Bad;
  Result.CudaPath = CudaPath;
  Result.Fix = FixWarnings || FixNotes;
  Result.FixNotes = FixNotes;
  Result.Explain = Explain;
  Result.Coverage = Coverage;
  Result.ShowErrors = ShowErrors;
  Result.Quiet = Quiet;
  Result.ListChecks = ListChecks;
  Result.EmitPath = EmitPath;
  Result.UseColor =
      UseColor.getNumOccurrences()
          ? UseColor
          : Result.OutputPath == "-" && sys::Process::StandardOutHasColors() &&
                sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  return Result;
}

} // namespace cuda_warp
