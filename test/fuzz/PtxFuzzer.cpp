// The input is the text of an asm statement.

#include "analysis/models/PtxParser.h"
#include "llvm/Support/ErrorHandling.h"

using namespace cuda_warp;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  size_t Atoms = 0;
  for (const PtxStatement &Statement : parsePtx(Text, {"", "named"}))
    for (const PtxOperand &Operand : Statement.Operands)
      Atoms += Operand.Atoms.size();
  if (Atoms > Size)
    report_fatal_error("there are more atoms than characters");
  return 0;
}
