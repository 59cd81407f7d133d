// Finds the commands that compile a file, and the units around it.

#ifndef CUDA_WARP_TOOLS_LSP_PROJECT_H
#define CUDA_WARP_TOOLS_LSP_PROJECT_H

#include "tools/lsp/Serve.h"
#include "tools/nvcc/Database.h"
#include "tools/nvcc/Translate.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <set>

namespace cuda_warp::lsp {

/// The units of one compilation database or, without one, the .cu files below
/// one folder.
class Project {
public:
  Project(std::string DatabasePath, std::string Folder,
          const ServerOptions &Options)
      : DatabasePath(std::move(DatabasePath)), Folder(std::move(Folder)),
        Options(Options),
        Translators(Options.CudaPath, Options.ExtraFlags, Options.PresetFlags) {
  }

  /// Reads the database again if it has changed.
  void refresh();
  bool compiles(const std::string &File) const;
  /// A file that has no command of its own borrows the nearest one's.
  llvm::Expected<std::vector<Unit>> unitsFor(const std::string &File);
  /// The nearest unit, other than \p Rejected, whose text includes \p Header.
  std::optional<std::string> includerOf(const std::string &Header,
                                        const std::set<std::string> &Rejected);
  /// The units whose main file has one of these words.
  std::set<std::string> unitsNaming(const llvm::StringSet<> &Names) const;

private:
  std::vector<std::string> sources() const;

  std::string DatabasePath, Folder;
  const ServerOptions &Options;
  std::optional<std::pair<llvm::sys::TimePoint<>, uint64_t>> TimeAndSize;
  std::optional<Database> Loaded;
  /// Why the database could not be loaded.
  std::string Failure;
  TranslatorPool Translators;
};

class Projects {
public:
  explicit Projects(const ServerOptions &Options) : Options(Options) {}

  void addFolder(std::string Path) { Folders.push_back(std::move(Path)); }
  Project &of(llvm::StringRef File);

private:
  const ServerOptions &Options;
  /// The editor's workspace folders.
  std::vector<std::string> Folders;
  /// By database and folder.
  std::map<std::pair<std::string, std::string>, Project> Known;
};

} // namespace cuda_warp::lsp

#endif
