// The entry point of the analysis: a Clang AST in, findings out.

#ifndef CUDA_WARP_ANALYSIS_ANALYZE_H
#define CUDA_WARP_ANALYSIS_ANALYZE_H

#include "analysis/report/Options.h"
#include "analysis/report/Report.h"
#include "clang/AST/ASTContext.h"

namespace cuda_warp {

/// Starts from the functions outside system headers that lie in the context's
/// traversal scope, and follows calls from there into any header. Needs the
/// 8 MiB stack that Clang itself asks for.
Report analyzeUnit(clang::ASTContext &Context, const AnalysisOptions &Options,
                   const ParseFacts &Facts);

} // namespace cuda_warp

#endif
