#include "tools/project/Links.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cuda_warp {

/// "k" for "ns::k<int>".
static StringRef identifierOf(StringRef Kernel) {
  Kernel = Kernel.split('<').first;
  return Kernel.substr(Kernel.rfind(':') + 1);
}

StringSet<> findLooseEnds(ArrayRef<const LintResult *> Units) {
  StringSet<> Defined, Launched, Loose;
  for (const LintResult *Unit : Units)
    for (const KernelResult &Kernel : Unit->Kernels)
      Defined.insert(Kernel.MangledName);
  for (const LintResult *Unit : Units)
    for (const LaunchResult &Launch : Unit->Launches) {
      Launched.insert(Launch.MangledName);
      if (!Launch.KernelIsDefinedHere && !Defined.contains(Launch.MangledName))
        Loose.insert(identifierOf(Launch.Name));
    }
  for (const LintResult *Unit : Units)
    for (const KernelResult &Kernel : Unit->Kernels)
      if (Kernel.IsExternallyVisible && !Launched.contains(Kernel.MangledName))
        // The driver is asked for a kernel by its mangled name.
        Loose.insert_range(std::array<StringRef, 2>{identifierOf(Kernel.Name),
                                                    Kernel.MangledName});
  Loose.erase("");
  return Loose;
}

bool namesAny(StringRef File, const StringSet<> &Names) {
  auto Buffer = MemoryBuffer::getFile(File);
  auto IsInName = [](char C) { return clang::isAsciiIdentifierContinue(C); };
  for (StringRef Rest = Buffer ? (*Buffer)->getBuffer() : ""; !Rest.empty();) {
    StringRef Word = Rest.take_while(IsInName);
    if (Names.contains(Word))
      return true;
    Rest = Rest.substr(Word.size() + 1);
  }
  return false;
}

} // namespace cuda_warp
