// The first line is a command's flags, and the rest is the options file "f".

#include "tools/nvcc/Flags.h"

using namespace cuda_warp;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto [Line, File] =
      StringRef(reinterpret_cast<const char *>(Data), Size).split('\n');
  vfs::InMemoryFileSystem Files;
  Files.addFile("/f", 0, MemoryBuffer::getMemBufferCopy(File));
  for (FlagSyntax Syntax : {FlagSyntax::Nvcc, FlagSyntax::Clang}) {
    Expected<ParsedFlags> Parsed =
        parseFlags(splitWords(Line), Syntax, "/", Files);
    if (!Parsed) {
      if (toString(Parsed.takeError()).empty())
        report_fatal_error("an error names no cause");
      continue;
    }
    for (Architecture Target : Parsed->Architectures)
      if (cantFail(parseArchitecture(Target.str())) != Target)
        report_fatal_error("an architecture does not read back");
    // Clang must find a value for each option that it is given.
    if (Error Bad = parseFlags(Parsed->ForClang, FlagSyntax::Clang, "/", Files)
                        .takeError())
      report_fatal_error(std::move(Bad));
  }
  return 0;
}
