// The input is the text of an asm statement.

#include "analysis/isa/PtxParser.h"
#include "llvm/Support/ErrorHandling.h"

using namespace cuda_warp;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  size_t Parts = 0;
  for (const PtxStatement &Statement : parsePtx(Text, {"", "named"}))
    for (const PtxOperand &Operand : Statement.Operands)
      Parts += Operand.Parts.size();
  if (Parts > Size)
    report_fatal_error("there are more parts of operands than characters");
  return 0;
}
