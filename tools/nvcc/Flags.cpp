#include "tools/nvcc/Flags.h"
#include "tools/nvcc/NvccOptions.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace cuda_warp {

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

namespace {

/// Bounds the work on options files that name each other.
constexpr unsigned MaxOptionsFiles = 64;

class FlagReader {
public:
  FlagReader(StringRef Directory, vfs::FileSystem &Files)
      : Directory(Directory), Files(Files) {}

  /// Whether a flag that neither nvcc nor clang has may be the host compiler's.
  bool ForwardsUnknown = false;

  Error read(ArrayRef<std::string> Words, FlagSyntax Syntax);
  Expected<ParsedFlags> finish();

private:
  Error readFile(StringRef Name, FlagSyntax Syntax);
  Error apply(const NvccOption &Option);
  Error apply(const opt::Arg &Option, const opt::ArgList &All);
  Error addArchitecture(StringRef Name);
  void addImpliedMacros();
  void add(StringRef Option, StringRef Value) {
    append_values(Result.ForClang, Option.str(), Value.str());
  }

  StringRef Directory;
  vfs::FileSystem &Files;
  ParsedFlags Result;
  /// The host compiler preprocesses device code too, so its flags count.
  std::vector<std::string> HostWords;
  /// What -Wp hands to the preprocessor, after all else.
  std::vector<std::string> PreprocessorWords;
  /// Of a repeated option, the last counts.
  std::string GpuArchitecture, Optimization;
  bool IsRelocatable = false, IsDebug = false, OptimizesDebug = false;
  std::string FirstUnknown;
  unsigned FilesRead = 0;
};

Error FlagReader::readFile(StringRef Name, FlagSyntax Syntax) {
  if (++FilesRead > MaxOptionsFiles)
    return createStringError("the command reads more than " +
                             Twine(MaxOptionsFiles) + " options files; does '" +
                             Name + "' name itself?");
  SmallString<256> Path(Name);
  sys::path::make_absolute(Directory, Path);
  auto Text = Files.getBufferForFile(Path);
  if (!Text)
    return createStringError("cannot read the options file '" + Path +
                             "': " + Text.getError().message());
  StringRef Content = (*Text)->getBuffer();
  Content.consume_front("\xEF\xBB\xBF");
  return read(splitWords(Content), Syntax);
}

Error FlagReader::addArchitecture(StringRef Name) {
  if (Name == "all" || Name == "all-major" || Name == "native") {
    Result.ArchitectureSet = Name;
    return Error::success();
  }
  return parseArchitecture(Name).moveInto(Result.Architectures.emplace_back());
}

Error FlagReader::apply(const NvccOption &Option) {
  StringRef Name = Option.Name, Value = Option.Value;
  StringRef PerItem = StringSwitch<StringRef>(Name)
                          .Case("define-macro", "-D")
                          .Case("undefine-macro", "-U")
                          .Case("include-path", "-I")
                          .Case("system-include", "-isystem")
                          .Case("pre-include", "-include")
                          .Default("");
  StringRef Macro =
      StringSwitch<StringRef>(Name)
          .Case("extensible-whole-program", "__CUDACC_EWP__")
          .Case("expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__")
          .EndsWith("extended-lambda", "__CUDACC_EXTENDED_LAMBDA__")
          .Default("");
  if (!PerItem.empty()) {
    for (StringRef Item : splitNvccList(Value))
      add(PerItem, PerItem == "-D" ? Item : Item.trim('"'));
  } else if (!Macro.empty()) {
    add("-D", Macro);
  } else if (Name == "default-stream" && Value == "per-thread") {
    add("-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  } else if (Name == "device-c" || Name == "relocatable-device-code") {
    IsRelocatable = Value != "false";
  } else if (Name == "device-debug") {
    IsDebug = true;
  } else if (Name == "dopt") {
    OptimizesDebug = Value == "on";
  } else if (Name == "optimize") {
    Optimization = Value;
  } else if (Name == "ftemplate-depth") {
    Result.ForClang.push_back(("-ftemplate-depth=" + Value).str());
  } else if (Name == "std") {
    Result.Standard = Value;
  } else if (Name == "output-file") {
    Result.Output = Value;
  } else if (Name.starts_with("forward-unknown-")) {
    ForwardsUnknown = true;
  } else if (Name == "gpu-architecture") {
    GpuArchitecture = Value;
  } else if (Name == "generate-code") {
    // Only the virtual architecture reaches the preprocessor.
    if (!Value.contains("arch="))
      return createStringError("-gencode '" + Value + "' has no 'arch='");
    return addArchitecture(
        Value.split("arch=").second.split(',').first.trim("\"'\\"));
  } else if (Name == "compiler-options") {
    for (const std::string &Item : splitNvccList(Value))
      append_range(HostWords, splitWords(Item));
  } else if (Name == "options-file") {
    for (StringRef Item : splitNvccList(Value))
      if (Error Bad = readFile(Item.trim('"'), FlagSyntax::Nvcc))
        return Bad;
  }
  return Error::success();
}

Error FlagReader::apply(const opt::Arg &Option, const opt::ArgList &All) {
  switch (Option.getOption().getID()) {
  case OPT_UNKNOWN:
    if (FirstUnknown.empty())
      FirstUnknown = Option.getAsString(All);
    break;
  case OPT_offload_arch_EQ:
    for (StringRef Name : Option.getValues())
      if (Error Bad = addArchitecture(Name))
        return Bad;
    break;
  case OPT_std_EQ:
    Result.Standard = Option.getValue();
    break;
  case OPT_cuda_path_EQ:
    Result.CudaPath = Option.getValue();
    break;
  case OPT_o:
    Result.Output = Option.getValue();
    break;
  case OPT_O:
    Optimization = Option.getValue();
    break;
  case OPT_O0:
    Optimization = "0";
    break;
  case OPT_fopenmp:
    add("-D", "_OPENMP=201511");
    break;
  case OPT_pthread:
    add("-D", "_REENTRANT");
    break;
  case OPT_Wp_COMMA:
  case OPT_Xpreprocessor:
    append_range(PreprocessorWords, Option.getValues());
    break;
  case OPT_D:
  case OPT_U:
  case OPT_I:
  case OPT_isystem:
  case OPT_iquote:
  case OPT_idirafter:
  case OPT_include:
  case OPT_imacros:
  case OPT_isysroot:
    add(Option.getOption().getPrefixedName(), Option.getValue());
    break;
  case OPT__sysroot_EQ:
  case OPT_gcc_toolchain:
  case OPT_gcc_install_dir_EQ:
  case OPT_stdlib_EQ:
  case OPT_nostdinc:
  case OPT_system_header_prefix:
  case OPT_no_system_header_prefix:
  case OPT_nostdincxx:
  case OPT_no_offload_inc:
  case OPT_fgpu_rdc:
  case OPT_ftemplate_depth_EQ:
  case OPT_fconstexpr_depth_EQ:
  case OPT_fconstexpr_steps_EQ:
  case OPT_fbracket_depth_EQ:
  case OPT_fsigned_char:
  case OPT_funsigned_char:
  case OPT_fchar8__t:
  case OPT_fno_char8__t:
  case OPT_fms_extensions:
  case OPT_fno_operator_names:
  case OPT_fno_access_control: {
    opt::ArgStringList Words;
    Option.render(All, Words);
    append_range(Result.ForClang, Words);
    break;
  }
  default:
    break;
  }
  return Error::success();
}

Error FlagReader::read(ArrayRef<std::string> Words, FlagSyntax Syntax) {
  auto Raw = to_vector(
      map_range(Words, [](const std::string &Word) { return Word.c_str(); }));
  opt::InputArgList All(Raw.begin(), Raw.end());
  auto ReadOne = [&](unsigned &Next) -> Error {
    StringRef Word = Raw[Next];
    if (Word.empty() || Word.consume_front("@")) {
      ++Next;
      return Word.empty() ? Error::success() : readFile(Word, Syntax);
    }
    if (auto Option = matchNvccOption(ArrayRef(Raw).drop_front(Next));
        Option && Syntax == FlagSyntax::Nvcc) {
      Next += Option->Words;
      if (Next <= Raw.size())
        return apply(*Option);
    } else if (auto Other = clang::getDriverOptTable().ParseOneArg(
                   All, Next, opt::Visibility(ClangOption))) {
      return apply(*Other, All);
    }
    return createStringError("the flag '" + Word + "' needs a value");
  };
  for (unsigned Next = 0; Next < Raw.size();)
    if (Error Bad = ReadOne(Next))
      return Bad;
  return Error::success();
}

void FlagReader::addImpliedMacros() {
  if (IsRelocatable) {
    Result.ForClang.emplace_back("-fgpu-rdc");
    add("-D", "__CUDACC_RDC__");
  }
  if (IsDebug && !OptimizesDebug)
    add("-D", "__CUDACC_DEBUG__");
  if (Optimization.empty() || Optimization == "0")
    return;
  add("-D", "__OPTIMIZE__");
  // Glibc's checked functions would clash with clang's device functions.
  if (any_of(Result.ForClang, [](StringRef Word) {
        return Word.starts_with("_FORTIFY_SOURCE");
      }))
    add("-U", "_FORTIFY_SOURCE");
}

Expected<ParsedFlags> FlagReader::finish() {
  if (!FirstUnknown.empty() && !ForwardsUnknown)
    return createStringError("unknown flag '" + FirstUnknown +
                             "': neither nvcc nor clang has it");
  if (!GpuArchitecture.empty())
    if (Error Bad = addArchitecture(GpuArchitecture))
      return Bad;
  // Nvcc puts the host compiler's flags after its -std, and before the rest.
  std::vector<std::string> Own = std::exchange(Result.ForClang, {});
  std::string OwnOptimization = Optimization;
  if (Error Bad = read(HostWords, FlagSyntax::Clang))
    return Bad;
  append_range(Result.ForClang, Own);
  if (!OwnOptimization.empty())
    Optimization = OwnOptimization;
  if (Error Bad = read(std::exchange(PreprocessorWords, {}), FlagSyntax::Clang))
    return Bad;
  addImpliedMacros();
  return std::move(Result);
}

} // namespace

Expected<ParsedFlags> parseFlags(ArrayRef<std::string> Words, FlagSyntax Syntax,
                                 StringRef Directory, vfs::FileSystem &Files) {
  FlagReader Reader(Directory, Files);
  Reader.ForwardsUnknown = Syntax == FlagSyntax::Host;
  if (Error Bad = Reader.read(Words, Syntax))
    return Bad;
  return Reader.finish();
}

} // namespace cuda_warp
