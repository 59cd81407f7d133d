// The PTX of an asm statement, parsed and looked up once.

#ifndef CUDA_WARP_ANALYSIS_MODELS_ASMCODE_H
#define CUDA_WARP_ANALYSIS_MODELS_ASMCODE_H

#include "analysis/interp/Models.h"
#include "analysis/isa/PtxParser.h"

namespace cuda_warp {

struct AsmCode {
  AsmCode(const clang::GCCAsmStmt *Asm, clang::ASTContext &Context);

  std::vector<PtxStatement> Statements;
  /// For each statement: its row, and for a label the last branch back to it.
  std::vector<const Operation *> Rows;
  std::vector<std::optional<size_t>> LoopEnds;
  Footprint Does;
  unsigned Outputs;

  /// Whether the first operand of \p Statement is written.
  bool hasDestination(const PtxStatement &Statement) const;

private:
  void readFootprint();
};

} // namespace cuda_warp

#endif
