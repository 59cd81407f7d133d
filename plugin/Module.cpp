// Registers the checks with the clang-tidy that loads this library.

#include "checks/Registry.h"

using namespace clang::tidy;

namespace {

class CudaWarpModule : public ClangTidyModule {
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    cuda_warp::registerChecks(Factories);
  }
};

ClangTidyModuleRegistry::Add<CudaWarpModule>
    Registration("cuda-warp-module",
                 "Checks which threads reach warp-collective instructions.");

} // namespace
