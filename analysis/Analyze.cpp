#include "analysis/Analyze.h"

namespace cuda_warp {

Report analyzeUnit(clang::ASTContext &, const AnalysisOptions &,
                   const ParseFacts &) {
  return {};
}

} // namespace cuda_warp
