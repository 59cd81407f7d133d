#include "tools/nvcc/Toolkit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cuda_warp {

static unsigned readVersion(const Twine &Root) {
  auto Header = MemoryBuffer::getFile(Root + "/include/cuda.h");
  unsigned Version = 0;
  if (Header && sys::fs::exists(Root + "/include/cuda_runtime.h"))
    (*Header)
        ->getBuffer()
        .split("#define CUDA_VERSION")
        .second.ltrim()
        .consumeInteger(10, Version);
  return Version;
}

const Toolkit *ToolkitFinder::at(StringRef Folder) {
  auto [Entry, IsNew] = Seen.try_emplace(Folder);
  Toolkit &Found = Entry->second;
  // Conda keeps the headers under targets/ only.
  for (StringRef Below : {"", "/targets/x86_64-linux", "/targets/sbsa-linux"}) {
    SmallString<256> Root;
    if (IsNew && !Found.Version && !sys::fs::real_path(Folder + Below, Root))
      Found = {std::string(Root), readVersion(Root)};
  }
  return Found.Version ? &Found : nullptr;
}

const Toolkit *ToolkitFinder::around(StringRef Nvcc) {
  SmallString<256> Real;
  if (sys::fs::real_path(Nvcc, Real))
    return nullptr;
  return at(sys::path::parent_path(sys::path::parent_path(Real)));
}

Expected<Toolkit> ToolkitFinder::find(StringRef Chosen, StringRef Nvcc) {
  auto Insist = [&](StringRef Folder, StringRef Source) -> Expected<Toolkit> {
    if (const Toolkit *Found = at(Folder))
      return *Found;
    return createStringError("no CUDA toolkit in '" + Folder + "', which " +
                             Source +
                             " names: it lacks include/cuda_runtime.h or "
                             "include/cuda.h");
  };
  if (!Chosen.empty())
    return Insist(Chosen, "--cuda-path");
  if (const Toolkit *Own = around(Nvcc))
    return *Own;
  for (StringRef Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto Folder = sys::Process::GetEnv(Variable);
        Folder && !Folder->empty())
      return Insist(*Folder, Variable);
  if (auto OnPath = sys::findProgramByName("nvcc"))
    if (const Toolkit *Found = around(*OnPath))
      return *Found;
  if (const Toolkit *Usual = at("/usr/local/cuda"))
    return *Usual;
  return createStringError("no CUDA toolkit found: put nvcc on PATH, set "
                           "CUDA_HOME or pass --cuda-path");
}

} // namespace cuda_warp
