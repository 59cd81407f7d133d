#include "analysis/source/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace cuda_warp {

bool hasName(const NamedDecl *Decl, StringRef Pattern) {
  bool IsRooted = Pattern.consume_front("::");
  llvm::Expected<llvm::GlobPattern> Glob = llvm::GlobPattern::create(Pattern);
  if (!Glob) {
    consumeError(Glob.takeError());
    return false;
  }
  std::string Name = Decl->getNameAsString();
  for (const DeclContext *Scope = Decl->getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    if (!Named || !Named->getIdentifier() || Scope->isInlineNamespace())
      continue;
    if (!IsRooted && Glob->match(Name))
      return true;
    Name = (Named->getName() + "::" + Name).str();
  }
  return Glob->match(Name);
}

std::string displayName(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method)
    return Function->getNameAsString();
  if (isLambdaCallOperator(Method))
    return "lambda";
  return Method->getParent()->getNameAsString() +
         "::" + Method->getNameAsString();
}

std::string templateArgumentsOf(const FunctionDecl *Function) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  if (const TemplateArgumentList *Arguments =
          Function->getTemplateSpecializationArgs()) {
    printTemplateArgumentList(
        Out, Arguments->asArray(),
        Function->getASTContext().getPrintingPolicy(),
        Function->getPrimaryTemplate()->getTemplateParameters());
  } else if (const auto *Template = Function->getDescribedFunctionTemplate()) {
    llvm::ListSeparator Comma;
    Out << '<';
    for (const NamedDecl *Parameter : *Template->getTemplateParameters())
      Out << Comma << (Parameter->getIdentifier() ? Parameter->getName() : "_");
    Out << '>';
  }
  return Text;
}

StringRef topNamespaceOf(const Decl *Decl) {
  const auto *Itself = dyn_cast<NamespaceDecl>(Decl);
  StringRef Name = Itself ? Itself->getName() : "";
  for (const DeclContext *Scope = Decl->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

} // namespace cuda_warp
