#include "tools/driver/PrintKernels.h"
#include "checks/Wording.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_warp {

std::string summarizeKernels(llvm::ArrayRef<KernelResult> Kernels) {
  auto Count = [&](KernelStatus Status) -> size_t {
    return std::ranges::count(Kernels, Status, &KernelResult::Status);
  };
  std::string Text =
      llvm::formatv("{0} judged, {1} not judged", Count(KernelStatus::Judged),
                    Kernels.size() - Count(KernelStatus::Judged));
  if (size_t Templates = Count(KernelStatus::NotInstantiated))
    Text += " (" + counted(Templates, "template") + " never instantiated)";
  return Text;
}

std::string coverageOf(const KernelResult &Kernel) {
  return llvm::formatv("kernel {0}: '{1}{2}'{3}{4}",
                       Kernel.Status == KernelStatus::Judged ? "judged"
                                                             : "not judged",
                       Kernel.Name, Kernel.Arguments,
                       Kernel.Details.empty() ? "" : ": ", Kernel.Details);
}

} // namespace cuda_warp
