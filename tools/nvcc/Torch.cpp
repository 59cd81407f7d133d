#include "tools/nvcc/Torch.h"
#include "tools/nvcc/BuildFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cuda_warp {

bool holdsTorch(StringRef Folder) {
  return sys::fs::exists(Folder + "/ATen/ATen.h") ||
         sys::fs::exists(Folder + "/torch/all.h");
}

/// Prints the folders of headers. Importing torch would take seconds.
static constexpr StringLiteral FindHeaders = R"(
import importlib.util, os, sys, sysconfig
torch = importlib.util.find_spec("torch")
if torch and torch.origin:
    print(os.path.join(os.path.dirname(torch.origin), "include"))
print(os.path.join(sys.prefix, "include"), sysconfig.get_path("include"), sep="\n")
)";

Expected<std::vector<std::string>> torchFlags(StringRef Where) {
  std::string Folders = (Where + "/include").str();
  std::string Python = sys::fs::is_directory(Where)
                           ? (Where + "/bin/python3").str()
                           : Where.str();
  if (Python == Where || sys::fs::exists(Python))
    if (Error Bad = outputOf({Python, "-c", FindHeaders}).moveInto(Folders))
      return Bad;

  std::vector<std::string> Flags;
  bool HasTorch = false;
  for (StringRef Folder : split(StringRef(Folders).trim(), '\n'))
    if (holdsTorch(Folder) && !std::exchange(HasTorch, true))
      append_values(Flags, "-isystem", Folder.str(), "-isystem",
                    (Folder + "/torch/csrc/api/include").str());
    else if (!Folder.starts_with("/usr/include") ||
             sys::fs::exists(Folder + "/Python.h"))
      append_values(Flags, "-idirafter", Folder.str());
  if (!HasTorch)
    return createStringError("'" + Where +
                             "' has no PyTorch; name a Python that has, or the "
                             "folder of libtorch, with --torch=PATH");
  for (StringRef Macro :
       {"__CUDA_NO_HALF_OPERATORS__", "__CUDA_NO_HALF_CONVERSIONS__",
        "__CUDA_NO_BFLOAT16_CONVERSIONS__", "__CUDA_NO_HALF2_OPERATORS__",
        "__CUDACC_RELAXED_CONSTEXPR__", "TORCH_API_INCLUDE_EXTENSION_H",
        "TORCH_EXTENSION_NAME=extension"})
    Flags.push_back(("-D" + Macro).str());
  return Flags;
}

Expected<std::string> recordSetup(StringRef Python, StringRef Script,
                                  ArrayRef<std::string> Arguments) {
  static constexpr StringLiteral Recorder =
#include "Recorder.inc"
      ;
  if (std::error_code Bad = sys::fs::access(Script, sys::fs::AccessMode::Exist))
    return createFileError(Script, Bad);
  SmallVector<StringRef> Command{Python, "-c", Recorder, RecordedObjects,
                                 Script};
  append_range(Command, Arguments);
  Expected<std::string> Text = outputOf(Command);
  if (!Text)
    return createStringError("cannot record '" + Script +
                             "': " + toString(Text.takeError()));
  return Text;
}

} // namespace cuda_warp
