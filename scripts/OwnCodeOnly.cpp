// A clang-tidy plugin for the project's own style check. It keeps the matchers
// out of LLVM's headers, where they spend most of their time and report
// nothing.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeSetter : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Own;
    for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
      if (Top->getLocation().isValid() &&
          !Context.getSourceManager().isInSystemHeader(Top->getLocation()))
        Own.push_back(Top);
    Context.setTraversalScope(Own);
  }
};

class OwnCodeOnly : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeSetter>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

FrontendPluginRegistry::Add<OwnCodeOnly>
    Registration("own-code-only", "Keeps matchers out of system headers.");

} // namespace
