// Collects the errors and skipped text of a parse.

#ifndef CUDA_WARP_CHECKS_PARSELISTENERS_H
#define CUDA_WARP_CHECKS_PARSELISTENERS_H

#include "analysis/report/Options.h"
#include "clang/Lex/Preprocessor.h"

namespace cuda_warp {

/// Puts itself in front of the current diagnostic consumer, which still gets
/// every diagnostic.
void listenToParse(clang::Preprocessor &PP, std::shared_ptr<ParseFacts> Facts);

} // namespace cuda_warp

#endif
