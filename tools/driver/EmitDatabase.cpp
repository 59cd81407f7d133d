#include "tools/driver/EmitDatabase.h"
#include "dialect/Dialect.h"
#include "tools/driver/ApplyFixes.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_warp {

static constexpr StringLiteral PreludeName = "cuda-warp-prelude.cuh";

/// CUTLASS defines these itself only for nvcc. The dialect gets it to do so
/// for clang too, but clangd cannot load the dialect.
static std::vector<std::string> cutlassFlags(Architecture Target) {
  if (Target.Number < 100)
    return {};
  std::vector<std::string> Flags;
  for (unsigned Number : {100, 103, 110, 120, 121})
    Flags.push_back(formatv("-DCUTLASS_ARCH_MMA_SM{0}_SUPPORTED", Number));
  auto Enable = [&](StringRef Variant) {
    Flags.push_back(
        formatv("-DCUTLASS_ARCH_MMA_SM{0}{1}_ENABLED", Target.Number, Variant));
  };
  Enable("");
  if (Target.Suffix != Architecture::Plain)
    Enable(Target.Suffix == Architecture::Specific ? "A" : "F");
  return Flags;
}

static Expected<json::Value> entryFor(const Unit &Source, Architecture Target,
                                      StringRef Prelude) {
  std::vector<std::string> Words = Source.clangCommand(Target);
  std::vector<std::string> Added = cutlassFlags(Target);
  append_values(Added, "-include", Prelude.str());
  Words.insert(Words.begin() + 1, Added.begin(), Added.end());
  for (StringRef Word :
       concat<const std::string>(Words, ArrayRef(Source.Directory)))
    if (!json::isUTF8(Word))
      return createStringError("JSON cannot hold '" + Word +
                               "', which is not UTF-8");
  return json::Object{{"directory", Source.Directory},
                      {"file", Source.File},
                      {"arguments", Words}};
}

Expected<std::string> emitDatabase(ArrayRef<Task> Tasks,
                                   StringRef Destination) {
  SmallString<256> Path(Destination);
  if (sys::path::extension(Path) != ".json")
    sys::path::append(Path, "compile_commands.json");
  if (std::error_code Bad = sys::fs::make_absolute(Path))
    return createFileError(Path, Bad);
  if (auto Old = MemoryBuffer::getFile(Path);
      Old && (*Old)->getBufferSize() &&
      !(*Old)->getBuffer().contains(PreludeName))
    return createStringError("'" + Path +
                             "' is another tool's database; name a new folder");
  StringRef Folder = sys::path::parent_path(Path);
  std::string Prelude = absolutePath(PreludeName, Folder);

  json::Array Entries;
  for (const Task &Next : Tasks)
    for (Architecture Target : Next.Source.Architectures) {
      Expected<json::Value> Entry = entryFor(Next.Source, Target, Prelude);
      if (!Entry)
        return Entry.takeError();
      Entries.push_back(std::move(*Entry));
    }
  if (std::error_code Bad = sys::fs::create_directories(Folder))
    return createFileError(Folder, Bad);
  if (Error Bad = replaceFile(
          Prelude, ("#pragma clang system_header\n" + preludeText()).str()))
    return Bad;
  if (Error Bad = replaceFile(
          Path, formatv("{0:2}\n", json::Value(std::move(Entries))).str()))
    return Bad;
  return std::string(Path);
}

} // namespace cuda_warp
