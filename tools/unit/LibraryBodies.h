// Saves the parse of library function bodies that a unit never uses.

#ifndef CUDA_WARP_TOOLS_UNIT_LIBRARYBODIES_H
#define CUDA_WARP_TOOLS_UNIT_LIBRARYBODIES_H

#include "clang/Frontend/CompilerInstance.h"

namespace cuda_warp {

/// Has the templates of the C++ library and of the toolkit parsed only if they
/// are instantiated. None is dropped outright: even std::for_each may be what
/// instantiates the code that launches a kernel.
void skipUnusedLibraryBodies(clang::CompilerInstance &Compiler);

} // namespace cuda_warp

#endif
