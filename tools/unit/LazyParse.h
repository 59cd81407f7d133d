// A parse that gives bodies only to the library functions that the user's code
// can get to. The rest is neither parsed nor instantiated.

#ifndef CUDA_WARP_TOOLS_UNIT_LAZYPARSE_H
#define CUDA_WARP_TOOLS_UNIT_LAZYPARSE_H

#include "tools/unit/LibraryBodies.h"
#include "clang/AST/ASTConsumer.h"

namespace clang {
class Parser;
struct LateParsedTemplate;
} // namespace clang

namespace cuda_warp {

/// Must be the compiler's consumer.
class LazyParse : public clang::ASTConsumer {
public:
  /// See LibraryBodies.
  LazyParse(clang::CompilerInstance &Compiler, const std::set<BodyPlace> &Eager,
            llvm::StringRef Precompiled = {})
      : Bodies(Compiler, Eager, Precompiled), Compiler(Compiler) {}

  /// \p AfterText is called before any body is needed, and may narrow the
  /// traversal scope. It says whether an image is to define what is needed.
  void run(llvm::function_ref<bool()> AfterText);

  LibraryBodies Bodies;
  /// If there are any, the AST is not to be trusted.
  std::set<BodyPlace> ParsedTooLate;
  /// What the user's code instantiates explicitly, of a library's templates.
  std::vector<clang::FunctionDecl *> ExplicitInstances;
  size_t InstantiatedClasses = 0;

private:
  bool shouldSkipFunctionBody(clang::Decl *D) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleTagDeclDefinition(clang::TagDecl *Class) override;
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *F) override;

  void parseText();
  void defineNeeded();
  void define(clang::FunctionDecl *Function);
  void define(clang::VarDecl *Variable);
  clang::LateParsedTemplate *restore(clang::FunctionDecl *Skipped);
  void restorePatternOf(clang::FunctionDecl *Instance);
  void parseLate(clang::LateParsedTemplate &Body);

  clang::CompilerInstance &Compiler;
  clang::Parser *Reader = nullptr;
  /// Clang's own, which it gives out only at the end of the text.
  void (*LateParser)(void *, clang::LateParsedTemplate &) = nullptr;
};

} // namespace cuda_warp

#endif
