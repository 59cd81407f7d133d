// The CUDA commands of a build.

#ifndef CUDA_WARP_TOOLS_NVCC_DATABASE_H
#define CUDA_WARP_TOOLS_NVCC_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

class Database {
public:
  using Command = clang::tooling::CompileCommand;

  /// \p Path is a file that readCommands() takes, or a folder with such files.
  /// A database may hold no CUDA command.
  static llvm::Expected<Database> load(llvm::StringRef Path,
                                       llvm::StringRef Python = "python3");
  /// The nearest compile_commands.json in a folder above the absolute path
  /// \p Source, or in such a folder's build/; or the build/ that a setup.py
  /// has filled.
  static std::optional<std::string> findFor(llvm::StringRef Source);

  llvm::StringRef path() const { return Path; }
  /// Sorted by file. Filename and Directory are absolute.
  llvm::ArrayRef<Command> commands() const { return Commands; }
  /// Those of a host compiler, for files that may launch a kernel.
  llvm::ArrayRef<Command> hostCommands() const { return HostCommands; }
  /// The commands that compile \p File, which is absolute.
  std::vector<Command> commandsFor(llvm::StringRef File) const;
  /// For a header or a new file: the nearest file's command, redirected to it.
  std::optional<Command> borrowFor(llvm::StringRef File) const;

private:
  std::string Path;
  std::vector<Command> Commands, HostCommands;
};

/// How many leading components two paths share.
unsigned sharedPathDepth(llvm::StringRef Left, llvm::StringRef Right);

} // namespace cuda_warp

#endif
