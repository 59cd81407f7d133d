// The input is the value of a check option.

#include "checks/CheckOptions.h"
#include "checks/Instantiations.h"

using namespace cuda_warp;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  if (auto Shapes = expectedToOptional(parseShapes(Text)))
    for (const DeclaredShape &Declared : *Shapes) {
      const BlockShape &Shape = Declared.Shape;
      double Threads = 1.0 * Shape.X * Shape.Y * Shape.Z;
      if (Threads < 1 || Threads > 1024)
        report_fatal_error("no GPU launches this shape");
      std::string Again = Declared.KernelPattern + "=" + Shape.str();
      if (cantFail(parseShapes(Again)).at(0).Shape != Shape)
        report_fatal_error("a shape does not read back");
    }
  if (auto Names = expectedToOptional(parseNames(Text)))
    if (is_contained(*Names, ""))
      report_fatal_error("a name is empty");
  if (auto Kernels = expectedToOptional(parseInstantiations(Text)))
    for (const ConfiguredKernel &Listed : *Kernels)
      if (Listed.Name.empty())
        report_fatal_error("a kernel has no name");
  return 0;
}
