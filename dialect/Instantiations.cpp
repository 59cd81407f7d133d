// Instantiates the kernel templates that the configuration lists, as a JIT's
// stub would: by taking their address.

#include "analysis/source/DialectMarks.h"
#include "analysis/source/Names.h"
#include "dialect/Parts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_warp {

static void findKernelTemplates(const DeclContext *Scope,
                                std::vector<const FunctionDecl *> &Found) {
  for (const Decl *Member : Scope->decls())
    if (isa<NamespaceDecl, LinkageSpecDecl>(Member))
      findKernelTemplates(cast<DeclContext>(Member), Found);
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
             Template && Template->isThisDeclarationADefinition() &&
             Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
      Found.push_back(Template->getTemplatedDecl());
}

/// The kernel's namespaces are in use, so arguments need not spell them out.
static std::string declarationFor(const FunctionDecl *Kernel,
                                  StringRef Arguments, size_t Index) {
  std::string Directives;
  for (const DeclContext *Scope = Kernel->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && !Namespace->isAnonymousNamespace())
      Directives.insert(
          0, ("using namespace " + Namespace->getName() + "; ").str());
  return ("namespace " + InstantiationPrefix + Twine(Index) + " { " +
          Directives + "auto *const __cuda_warp_kernel = &" +
          Kernel->getName() + Arguments + "; }")
      .str();
}

std::vector<Token> instantiatingTokens(CompilerInstance &Compiler,
                                       ArrayRef<std::string> Instantiations) {
  std::vector<const FunctionDecl *> Kernels;
  findKernelTemplates(Compiler.getASTContext().getTranslationUnitDecl(),
                      Kernels);
  std::vector<Token> Tokens;
  for (auto [Index, Text] : llvm::enumerate(Instantiations)) {
    StringRef Name = StringRef(Text).split('<').first;
    auto Kernel = llvm::find_if(Kernels, [&](const FunctionDecl *Template) {
      return hasName(Template, Name.trim());
    });
    if (Kernel != Kernels.end() && Name != Text)
      llvm::append_range(
          Tokens,
          tokensOf(declarationFor(*Kernel, Text.substr(Name.size()), Index),
                   (*Kernel)->getLocation(), Compiler.getPreprocessor()));
  }
  return Tokens;
}

} // namespace cuda_warp
