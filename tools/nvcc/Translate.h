// Turns a compile command into the clang commands that parse its device code.

#ifndef CUDA_WARP_TOOLS_NVCC_TRANSLATE_H
#define CUDA_WARP_TOOLS_NVCC_TRANSLATE_H

#include "tools/nvcc/Architecture.h"
#include "tools/nvcc/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"
#include <map>

namespace cuda_warp {

/// A source file with one set of flags.
struct Unit {
  /// Absolute paths. Output is empty if the command names none.
  std::string File, Directory, Output;
  /// Clang's flags, without the file and the architecture. An option and its
  /// separate value are two words.
  std::vector<std::string> Flags;
  /// Never empty; the newest comes first.
  std::vector<Architecture> Architectures;
  /// Whether the command left the choice to us.
  bool ArchitecturesAreGuessed = false;

  /// A whole command line, from the compiler's path to the file.
  std::vector<std::string> clangCommand(Architecture Target) const;
};

class Translator {
public:
  /// \p CudaPath overrides the toolkit of every command. \p ExtraFlags follow
  /// its own flags, and \p PresetFlags precede them.
  explicit Translator(std::string CudaPath = "",
                      std::vector<std::string> ExtraFlags = {},
                      std::vector<std::string> PresetFlags = {})
      : CudaPath(std::move(CudaPath)), ExtraFlags(std::move(ExtraFlags)),
        PresetFlags(std::move(PresetFlags)) {}

  /// For a command of a build: nvcc's or clang's, behind any launcher. A host
  /// compiler's unit is read as CUDA too, for the launches in it.
  llvm::Expected<Unit> translate(const clang::tooling::CompileCommand &Command);
  /// For flags that a person gave, in either spelling; there may be none.
  llvm::Expected<Unit> translate(llvm::StringRef File,
                                 llvm::ArrayRef<std::string> Flags,
                                 llvm::StringRef Directory);

private:
  llvm::Expected<Unit> translate(llvm::StringRef File, llvm::StringRef Compiler,
                                 std::vector<std::string> Words,
                                 llvm::StringRef Directory, bool IsHostUnit);

  std::string CudaPath;
  std::vector<std::string> ExtraFlags, PresetFlags;
  ToolkitFinder Toolkits;
};

/// Files can differ in the flags that their configuration adds. Those that do
/// not share a translator, and so its search for toolkits.
class TranslatorPool {
public:
  TranslatorPool(std::string CudaPath, std::vector<std::string> ExtraFlags,
                 std::vector<std::string> PresetFlags)
      : CudaPath(std::move(CudaPath)), ExtraFlags(std::move(ExtraFlags)),
        PresetFlags(std::move(PresetFlags)) {}

  /// \p Added comes from a configuration, and precedes the extra flags.
  Translator &adding(std::vector<std::string> Added);

private:
  std::string CudaPath;
  std::vector<std::string> ExtraFlags, PresetFlags;
  std::map<std::vector<std::string>, Translator> ByFlags;
};

bool compilesCuda(const clang::tooling::CompileCommand &Command);

/// The index of nvcc or clang in a command, past launchers such as ccache.
std::optional<size_t> findCudaCompiler(llvm::ArrayRef<std::string> Command);

/// \p Path as seen from \p Directory, without "." and "..".
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

} // namespace cuda_warp

#endif
