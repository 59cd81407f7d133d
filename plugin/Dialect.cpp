// Gives the clang-tidy that loads this library nvcc's dialect. Clang runs a
// registered action on every unit, just after the checks have been set up.

#include "dialect/Dialect.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class DialectAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (Compiler.getLangOpts().CUDA && !Compiler.getLangOpts().HIP)
      cuda_warp::installDialect(Compiler);
    return std::make_unique<ASTConsumer>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

FrontendPluginRegistry::Add<DialectAction>
    Registration("cuda-warp-dialect", "Accepts the CUDA that nvcc accepts.");

} // namespace
