// The open documents, and the units that are analysed for their sake.

#ifndef CUDA_WARP_TOOLS_LSP_WORKSPACE_H
#define CUDA_WARP_TOOLS_LSP_WORKSPACE_H

#include "tools/formats/LineIndex.h"
#include "tools/lsp/Project.h"
#include "tools/lsp/Scheduler.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cuda_warp::lsp {

struct Document {
  /// As the editor spells it.
  llvm::lsp::URIForFile Uri;
  std::string Text;
  int64_t Version = 0;
  /// The main file of the unit that it is analysed through: empty if no CUDA
  /// unit reads it, and absent until that is looked up.
  std::optional<std::string> UnitFile;
  /// Units that seemed to include it, and turned out not to.
  std::set<std::string> NotReadBy;
};

/// Every path is canonical.
class Workspace {
public:
  explicit Workspace(const ServerOptions &Options)
      : Options(Options), Around(Options) {}

  void addFolder(std::string Path) { Around.addFolder(std::move(Path)); }
  void open(const std::string &File, Document Opened);
  void edit(const std::string &File, std::string Text, int64_t Version);
  void close(const std::string &File);
  void changedOnDisk(const std::string &File);
  /// Works until something has happened. True if \p Input is readable.
  bool work(int Input, std::optional<Clock::time_point> Deadline);

  const Document *find(const std::string &File) const;
  /// The editor's text of a file, or else the disk's.
  LineIndex linesOf(const std::string &File) const;
  /// Whether all that is known of \p File is about its present text.
  bool isFresh(const std::string &File) const;
  /// Those of all files, each once.
  std::vector<Warning> warnings() const;
  std::set<Hover> hoversIn(const std::string &File) const;
  /// Whether each file that \p Fix edits still has the text that was analysed.
  bool fits(llvm::ArrayRef<TextEdit> Fix) const;

private:
  void invalidateReaders(const std::string &File, bool IsTyping);
  llvm::Error submit(const std::string &File, Task &Next);

  // These are in Plan.cpp.
  void plan();
  std::string chooseUnit(const std::string &File, Document &Doc);
  const std::set<std::string> &unitsLinkedTo(const std::string &File);
  std::vector<LaunchResult> launchesFor(const std::string &File);
  std::vector<std::string> definersFor(const std::string &Launcher,
                                       const LaunchResult &Launch) const;
  bool mayBeDefined(const std::string &MangledName) const;

  const ServerOptions &Options;
  Projects Around;
  std::map<std::string, Document> Open;
  Tasks Units;
};

} // namespace cuda_warp::lsp

#endif
