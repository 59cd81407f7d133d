// What a parse asked of the file system, and the answers. A stored result holds
// for as long as every answer stays the same, so it also notices a new header
// that hides an old one.

#ifndef CUDA_WARP_TOOLS_PROJECT_INPUTS_H
#define CUDA_WARP_TOOLS_PROJECT_INPUTS_H

#include "tools/unit/Parse.h"
#include <map>

namespace cuda_warp {

struct Input {
  /// Absolute.
  std::string Path;
  enum Question { Type, Content, Listing } Asked = Type;
  /// A hash, or zero where there was nothing.
  uint64_t Answer = 0;
};
inline auto membersOf(Input &I) { return std::tie(I.Path, I.Asked, I.Answer); }

uint64_t hashContent(llvm::StringRef Content);

class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Path,
                                          std::error_code &Failure) override;

  /// Counts what another parse read as read here.
  void adopt(llvm::ArrayRef<Input> Others);
  std::vector<Input> inputs() const;

private:
  void record(const llvm::Twine &Path, Input::Question Asked, uint64_t Answer);

  std::map<std::pair<std::string, Input::Question>, uint64_t> Answers;
};

/// Asks the disk each question once, however many units share it.
class InputChecker {
public:
  explicit InputChecker(FileSystemRef Disk = llvm::vfs::getRealFileSystem())
      : Disk(std::move(Disk)) {}

  bool areUnchanged(llvm::ArrayRef<Input> Recorded);

private:
  FileSystemRef Disk;
  llvm::StringMap<uint64_t> Answers[Input::Listing + 1];
};

} // namespace cuda_warp

#endif
