// The CUDA commands of a compile_commands.json.

#ifndef CUDA_WARP_TOOLS_NVCC_DATABASE_H
#define CUDA_WARP_TOOLS_NVCC_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cuda_warp {

class Database {
public:
  using Command = clang::tooling::CompileCommand;

  /// \p Path is the file or its folder. A database may hold no CUDA command.
  static llvm::Expected<Database> load(llvm::StringRef Path);
  /// The nearest compile_commands.json in a folder above the absolute path
  /// \p Source, or in such a folder's build/.
  static std::optional<std::string> findFor(llvm::StringRef Source);

  llvm::StringRef path() const { return Path; }
  /// Sorted by file. Filename and Directory are absolute.
  llvm::ArrayRef<Command> commands() const { return Commands; }
  /// The commands that compile \p File, which is absolute.
  std::vector<Command> commandsFor(llvm::StringRef File) const;
  /// For a header or a new file: the nearest file's command, redirected to it.
  std::optional<Command> borrowFor(llvm::StringRef File) const;

private:
  std::string Path;
  std::vector<Command> Commands;
};

/// How many leading components two paths share.
unsigned sharedPathDepth(llvm::StringRef Left, llvm::StringRef Right);

} // namespace cuda_warp

#endif
