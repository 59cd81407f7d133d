#include "tools/nvcc/Translate.h"
#include "dialect/Dialect.h"
#include "tools/nvcc/Flags.h"
#include "tools/nvcc/Torch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_warp {

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Whole(Path);
  sys::path::make_absolute(Directory, Whole);
  SmallString<256> Short(Whole);
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  // Through a symbolic link, ".." leads elsewhere than the spelling suggests.
  if (Whole.str().contains("..") && sys::fs::exists(Whole) &&
      !sys::fs::equivalent(Whole, Short) && sys::fs::real_path(Whole, Short))
    return std::string(Whole);
  return std::string(Short);
}

static bool isClang(StringRef Program) {
  StringRef Name = sys::path::filename(Program);
  return Name.starts_with("clang") || Name.contains("-clang");
}

std::optional<size_t> findCudaCompiler(ArrayRef<std::string> Command) {
  for (size_t I = 0; I < Command.size(); ++I) {
    StringRef Word = Command[I];
    // "cmake -E env" is the one launcher that has a flag.
    if (Word.starts_with("-") && Word != "-E")
      break;
    if (!Word.contains('=') &&
        (sys::path::filename(Word).starts_with("nvcc") || isClang(Word)))
      return I;
  }
  return std::nullopt;
}

bool compilesCuda(const clang::tooling::CompileCommand &Command) {
  ArrayRef<std::string> Words = Command.CommandLine;
  StringRef Language;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (!Word.consume_front("-x") && !Word.consume_front("--x"))
      continue;
    Word.consume_front("=");
    Language = Word.empty() && I + 1 < Words.size() ? Words[I + 1] : Word;
  }
  if (!Language.empty())
    return Language == "cu" || Language == "cuda";
  return StringRef(Command.Filename).ends_with(".cu");
}

std::vector<std::string> Unit::clangCommand(Architecture Target) const {
  // Clang finds its own headers from this path, and never runs it.
  std::vector<std::string> Command{CUDA_WARP_CLANG_PATH};
  append_range(Command, clangFlagsFor(Target));
  append_range(Command, Flags);
  Command.push_back(File);
  return Command;
}

static void chooseArchitectures(Unit &Result, const ParsedFlags &Parsed,
                                unsigned Version, bool IsFromBuild) {
  std::vector<Architecture> &Targets = Result.Architectures;
  Targets = Parsed.Architectures;
  StringRef Set = Parsed.ArchitectureSet;
  if (Set.starts_with("all")) {
    append_range(Targets, allArchitectures(Version, Set == "all-major"));
  } else if (Targets.empty() && Set.empty() && IsFromBuild) {
    Targets = {defaultArchitecture(Version)};
  } else if (Targets.empty()) {
    // Between them, these two have every instruction with a contract.
    Result.ArchitecturesAreGuessed = true;
    Targets = {{90, Architecture::Specific}};
    if (Version >= 12080)
      Targets.push_back({100, Architecture::Specific});
  }
  sort(Targets, std::greater());
  Targets.erase(unique(Targets), Targets.end());
}

static void addNvccMacros(Unit &Result, unsigned Version) {
  std::vector<std::string> &Flags = Result.Flags;
  std::vector<std::string> List;
  for (Architecture Target : reverse(Result.Architectures))
    List.push_back(Target.macroValue());
  List.erase(unique(List), List.end());
  append_values(Flags, "-D", "__CUDA_ARCH_LIST__=" + join(List, ","));
  for (StringRef Prefix : {"__CUDACC_VER", "__CUDA_API_VER"})
    append_values(Flags, "-D",
                  (Prefix + "_MAJOR__=" + Twine(Version / 1000)).str(), "-D",
                  (Prefix + "_MINOR__=" + Twine(Version % 1000 / 10)).str());
  append_values(Flags, "-D", "__CUDACC_VER_BUILD__=0", "-D",
                PoseAsNvccMacro.str(), "-D", "CUDA_DOUBLE_MATH_FUNCTIONS", "-D",
                "__NVCC_DIAG_PRAGMA_SUPPORT__=1");
  if (Version >= 12080)
    append_values(Flags, "-D", "__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
}

/// Copies the user's flags. The toolkit's own folders are left out, so that
/// its headers stay system headers, behind clang's wrappers for them. PyTorch's
/// are system headers too, although it names them with -I.
static void addUserFlags(std::vector<std::string> &Flags,
                         ArrayRef<std::string> Given, StringRef Directory,
                         const Toolkit &Cuda) {
  for (size_t I = 0; I < Given.size(); ++I) {
    if (!is_contained({"-I", "-isystem", "-iquote", "-idirafter"}, Given[I]) ||
        I + 1 == Given.size()) {
      Flags.push_back(Given[I]);
      continue;
    }
    std::string Folder = absolutePath(Given[++I], Directory);
    if (!sys::fs::equivalent(Folder, Cuda.Root + "/include") &&
        !sys::fs::equivalent(Folder, Cuda.Root + "/include/cccl"))
      append_values(Flags, holdsTorch(Folder) ? "-isystem" : Given[I - 1],
                    Folder);
  }
}

Expected<Unit> Translator::translate(StringRef File, StringRef Compiler,
                                     std::vector<std::string> Words,
                                     StringRef Directory, bool IsHostUnit) {
  bool IsNvcc = !isClang(Compiler) && !IsHostUnit, HasFlags = !Words.empty();
  Words.insert(Words.begin(), PresetFlags.begin(), PresetFlags.end());
  if (IsNvcc) {
    auto FlagsIn = [](StringRef Variable) {
      return splitWords(sys::Process::GetEnv(Variable).value_or(""));
    };
    std::vector<std::string> First = FlagsIn("NVCC_PREPEND_FLAGS");
    Words.insert(Words.begin(), First.begin(), First.end());
    append_range(Words, FlagsIn("NVCC_APPEND_FLAGS"));
  }
  append_range(Words, ExtraFlags);
  // Pasted from a web page, it joins two words, and the second would be lost.
  std::string Line = Compiler.str() + " " + join(Words, " ");
  if (StringRef(Line).contains("\u00A0-"))
    return createStringError("a no-break space stands before a flag in '" +
                             StringRef(Line).trim() + "'; use a plain space");
  Expected<ParsedFlags> Parsed =
      parseFlags(Words,
                 IsHostUnit ? FlagSyntax::Host
                 : IsNvcc   ? FlagSyntax::Nvcc
                            : FlagSyntax::Clang,
                 Directory, *vfs::getRealFileSystem());
  if (!Parsed)
    return Parsed.takeError();

  std::string Chosen = CudaPath;
  if (Chosen.empty() && !Parsed->CudaPath.empty())
    Chosen = absolutePath(Parsed->CudaPath, Directory);
  Expected<Toolkit> Cuda =
      Toolkits.find(Chosen, IsNvcc && sys::path::has_parent_path(Compiler)
                                ? absolutePath(Compiler, Directory)
                                : "");
  if (!Cuda)
    return Cuda.takeError();

  Unit Result{absolutePath(File, Directory), Directory.str()};
  if (!Parsed->Output.empty())
    Result.Output = absolutePath(Parsed->Output, Directory);
  chooseArchitectures(Result, *Parsed, Cuda->Version, !Compiler.empty());
  if (IsHostUnit)
    Result.Architectures = {{90, Architecture::Specific}};
  // Every unit is parsed as C++, and PyTorch asks for C++20 by itself.
  if (!StringRef(Parsed->Standard).contains("++"))
    Parsed->Standard = HasFlags && none_of(Parsed->ForClang, holdsTorch)
                           ? "gnu++17"
                           : "gnu++20";
  // Clang stops instantiating templates at its error limit.
  Result.Flags = {"-xcuda",
                  "--cuda-device-only",
                  "-fsyntax-only",
                  "--cuda-path=" + Cuda->Root,
                  "--no-cuda-version-check",
                  "-std=" + Parsed->Standard,
                  "-ferror-limit=0",
                  "-w",
                  "-Wno-everything"};
  if (IsNvcc)
    addNvccMacros(Result, Cuda->Version);
  addUserFlags(Result.Flags, Parsed->ForClang, Directory, *Cuda);
  if (std::string Cccl = Cuda->Root + "/include/cccl"; sys::fs::exists(Cccl))
    append_values(Result.Flags, "-isystem", Cccl);
  return Result;
}

Expected<Unit>
Translator::translate(const clang::tooling::CompileCommand &Command) {
  ArrayRef<std::string> Words = Command.CommandLine;
  // Such a command would pass for one that asks for nvcc's defaults.
  if (!findCudaCompiler(Words) && none_of(Words, [](StringRef Word) {
        return Word.starts_with("-") || Word.starts_with("@");
      }))
    return createStringError("'" + join(Words, " ") +
                             "' is not a compile command");
  Words = Words.drop_front(findCudaCompiler(Words).value_or(0));
  auto EndsCommand = [](StringRef Word) {
    return is_contained({"&&", "||", ";", "|"}, Word);
  };
  return translate(Command.Filename, Words.front(),
                   Words.drop_front().take_until(EndsCommand).vec(),
                   Command.Directory,
                   !compilesCuda(Command) &&
                       !sys::path::filename(Words.front()).starts_with("nvcc"));
}

Expected<Unit> Translator::translate(StringRef File,
                                     ArrayRef<std::string> Flags,
                                     StringRef Directory) {
  return translate(File, "", Flags.vec(), Directory, /*IsHostUnit=*/false);
}

Translator &TranslatorPool::adding(std::vector<std::string> Added) {
  append_range(Added, ExtraFlags);
  return ByFlags.try_emplace(Added, CudaPath, Added, PresetFlags).first->second;
}

} // namespace cuda_warp
