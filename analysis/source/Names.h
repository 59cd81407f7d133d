// Names of declarations, as users write them in options and read them in notes.

#ifndef CUDA_WARP_ANALYSIS_SOURCE_NAMES_H
#define CUDA_WARP_ANALYSIS_SOURCE_NAMES_H

#include "clang/AST/Decl.h"

namespace cuda_warp {

/// Whether \p Pattern, which may hold '*', is the name with any number of its
/// enclosing scopes. Template arguments are not part of a name.
bool hasName(const clang::NamedDecl *Decl, llvm::StringRef Pattern);
/// A short name, such as "init", "Tmem::~Tmem" or "lambda".
std::string displayName(const clang::FunctionDecl *Function);
/// The outermost namespace that \p Decl is, or is in.
llvm::StringRef topNamespaceOf(const clang::Decl *Decl);

/// Such as "<float, 128>"; for a template itself, its parameters.
std::string templateArgumentsOf(const clang::FunctionDecl *Function);

} // namespace cuda_warp

#endif
