#include "tools/driver/Record.h"
#include "tools/driver/ApplyFixes.h"
#include "tools/nvcc/Torch.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cuda_warp {

Expected<std::string> recordCommands(const CommandLine &Given) {
  if (Given.Paths.size() > 1 || Given.runsSetup())
    return createStringError(
        "usage: cuda-warp-lint record [setup.py] [-p folder] [-- argument...]");
  std::string Folder = Given.BuildPath.empty() ? "build" : Given.BuildPath;
  std::string Path = Folder + "/compile_commands.json";
  if (auto Old = MemoryBuffer::getFile(Path);
      Old && (*Old)->getBufferSize() &&
      !(*Old)->getBuffer().contains(RecordedObjects))
    return createStringError("'" + Path +
                             "' is another tool's database; name a new folder "
                             "with -p");
  Expected<std::string> Text = recordSetup(
      Given.Python, Given.Paths.empty() ? "setup.py" : Given.Paths[0],
      Given.Flags.value_or(std::vector<std::string>()));
  if (!Text)
    return Text.takeError();
  if (std::error_code Bad = sys::fs::create_directories(Folder))
    return createFileError(Folder, Bad);
  if (Error Bad = replaceFile(Path, *Text))
    return Bad;
  return Path;
}

} // namespace cuda_warp
