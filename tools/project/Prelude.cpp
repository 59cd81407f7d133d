#include "tools/project/Prelude.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cuda_warp {

/// The C, C++ and CUDA headers are configured only by names like these.
static bool configuresHeaders(StringRef Macro) {
  return (Macro.starts_with("_") && !Macro.starts_with("__CUDA_ARCH_LIST__") &&
          !Macro.starts_with("__CUDA_NO_HALF") &&
          !Macro.starts_with("__CUDA_NO_BFLOAT16")) ||
         Macro.starts_with("CUDA") || Macro.starts_with("CU_") ||
         Macro.starts_with("NDEBUG");
}

/// Whether a flag and its value belong to the unit, and not to the prelude.
static bool isOwn(StringRef Flag, StringRef Value) {
  if (Flag == "-D" || Flag == "-U")
    return !configuresHeaders(Value);
  // The toolkit's CCCL has a header of the prelude, <nv/target>.
  if (Flag == "-isystem")
    return !Value.ends_with("/include/cccl");
  return llvm::is_contained({"-I", "-iquote", "-idirafter", "-include"}, Flag);
}

Unit preludeOf(const Unit &Source) {
  Unit Common{SharedHeadFile.str(), Source.Directory};
  ArrayRef<std::string> Flags = Source.Flags;
  for (size_t I = 0; I < Flags.size(); ++I) {
    if (I + 1 < Flags.size() && isOwn(Flags[I], Flags[I + 1]))
      ++I;
    else
      Common.Flags.push_back(Flags[I]);
  }
  return Common;
}

bool isShadowed(const Precompiled &Prelude,
                const CompilerInvocation &Invocation, const Unit &Source,
                RecordingFileSystem &Disk) {
  llvm::StringSet<> Names;
  for (const Input &Read : Prelude.Inputs)
    for (const auto &Folder : Invocation.getHeaderSearchOpts().UserEntries)
      if (StringRef Name = Read.Path;
          Read.Asked == Input::Content && Name.consume_front(Folder.Path + "/"))
        Names.insert(Name);
  for (auto [Flag, Folder] :
       llvm::zip(Source.Flags, llvm::drop_begin(Source.Flags)))
    if ((Flag == "-I" || Flag == "-isystem") && isOwn(Flag, Folder))
      for (StringRef Name : Names.keys())
        if (Disk.exists(Folder + "/" + Name))
          return true;
  return false;
}

} // namespace cuda_warp
