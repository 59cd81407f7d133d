// Puts findings into words.

#ifndef CUDA_WARP_CHECKS_WORDING_H
#define CUDA_WARP_CHECKS_WORDING_H

#include "analysis/report/Report.h"
#include "clang/AST/ASTContext.h"

namespace cuda_warp {

struct Message {
  std::string Warning;
  std::vector<NamedLocation> Notes;
  /// For the note that carries a fix which guesses at intent.
  llvm::StringRef Guess = "";
};

Message describe(const Finding &Found, const clang::ASTContext &Context);
Message describe(const Gap &Unseen);
/// The reason and the remedy alone.
std::string describeObstacle(const Gap &Unseen);
/// Empty unless the shape was taken from the kernel itself.
std::string describeAssumption(const ShapeSource &Source);

/// These two are gaps that only a driver sees.
std::string describeUndefinedKernel(llvm::StringRef Name);
std::string describeFailedUnit(llvm::StringRef Cause);

llvm::StringRef describe(SiteStatus Status);
/// Why a site is undecided, as in "it depends on a run-time value".
llvm::StringRef describe(Doubt Why);
/// Sentences for an editor's hover. \p AsCode marks up a name or a reason.
std::string describe(const GuardRecord &Guard);
std::string describe(const Site &Reached,
                     llvm::function_ref<std::string(llvm::StringRef)> AsCode);

/// Such as "1 unit" or "2 units".
std::string counted(uint64_t Count, llvm::StringRef Noun,
                    llvm::StringRef Plural = "s");
/// Such as "4 warps", "16 threads in 4 warps" or "no thread".
std::string describe(const ThreadSet &Threads);
/// Completes "'operation' ...", as in "must run on exactly one full warp".
llvm::StringRef describe(Contract Rule);

} // namespace cuda_warp

#endif
