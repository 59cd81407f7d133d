# Finds LLVM 22 and sets up how the linter's own code is compiled.

set(llvm_remedy
  "On Debian, './dev build' installs it; elsewhere pass -DLLVM_DIR=<prefix>/lib/cmake/llvm.")
find_package(LLVM CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "cuda-warp-lint needs LLVM 22, and no LLVM was found. ${llvm_remedy}")
elseif(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "cuda-warp-lint needs LLVM 22, but ${LLVM_DIR} is LLVM ${LLVM_PACKAGE_VERSION}. ${llvm_remedy}")
elseif(NOT EXISTS "${LLVM_INCLUDE_DIR}/clang-tidy/ClangTidyCheck.h")
  message(FATAL_ERROR
    "${LLVM_INCLUDE_DIR} lacks clang-tidy's headers (Debian: libclang-22-dev). ${llvm_remedy}")
endif()

# Debian's ClangConfig.cmake fails unless every Clang tool is installed.
find_library(CLANG_CPP_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_TIDY_LIBRARY clangTidy PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
set(llvm_libraries ${CLANG_CPP_LIBRARY} LLVM)
set(clang_path ${LLVM_TOOLS_BINARY_DIR}/clang++)

if(CUDA_WARP_PORTABLE)
  # LLD takes archives in any order, and only what it needs of them.
  file(GLOB llvm_libraries ${LLVM_LIBRARY_DIR}/libclang*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  list(APPEND llvm_libraries -l:libz.a -l:libzstd.a -pthread dl)
  add_link_options(-fuse-ld=lld -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,--exclude-libs=libstdc++.a)
  set(clang_path clang++)
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Compiles `target` against LLVM's headers, with the precompiled set that the
# variable `precompiled` names. Linking is left to the caller, because the
# plugin takes its symbols from the clang-tidy that loads it.
function(cuda_warp_use_llvm target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    -fPIC -fno-exceptions -fvisibility-inlines-hidden
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
    # Lets ccache reuse the precompiled header.
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  if(precompiled STREQUAL cuda_warp_tools_precompiled)
    # These targets spend their time in Clang's libraries, not in their own code.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
  if(NOT target STREQUAL precompiled)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  endif()
endfunction()

# Parsing Clang's headers is most of any file's compile time.
function(cuda_warp_precompile precompiled)
  add_library(${precompiled} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_precompile_headers(${precompiled} PRIVATE
    <clang-tidy/ClangTidyCheck.h> <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h>
    <clang/AST/StmtCXX.h> <clang/Lex/Preprocessor.h> <llvm/Support/FormatVariadic.h> ${ARGN})
  cuda_warp_use_llvm(${precompiled})
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
cuda_warp_precompile(cuda_warp_precompiled)
cuda_warp_precompile(cuda_warp_tools_precompiled
  <clang-tidy/ClangTidyModule.h> <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendPluginRegistry.h> <clang/Tooling/CompilationDatabase.h>
  <llvm/Support/CommandLine.h> <llvm/Support/JSON.h> <llvm/Support/LSP/Protocol.h>
  <llvm/Support/Process.h>)
set(precompiled cuda_warp_precompiled)
