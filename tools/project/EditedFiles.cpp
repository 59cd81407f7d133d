#include "tools/project/EditedFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cuda_warp {
namespace {

class UnsavedFile : public vfs::File {
public:
  UnsavedFile(vfs::Status Status, StringRef Text)
      : Status(std::move(Status)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  StringRef Text;
};

class EditedFiles : public vfs::ProxyFileSystem {
public:
  EditedFiles(FileSystemRef Disk, llvm::ArrayRef<UnsavedText> Unsaved)
      : ProxyFileSystem(std::move(Disk)), Unsaved(Unsaved) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    if (std::unique_ptr<vfs::File> File = openUnsaved(Path))
      return File->status();
    return ProxyFileSystem::status(Path);
  }
  bool exists(const Twine &Path) override { return bool(status(Path)); }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    if (std::unique_ptr<vfs::File> File = openUnsaved(Path))
      return File;
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  std::unique_ptr<vfs::File> openUnsaved(const Twine &Given) {
    SmallString<256> Path;
    Given.toVector(Path);
    if (Unsaved.empty() || makeAbsolute(Path))
      return nullptr;
    const auto *Found =
        std::ranges::find(Unsaved, canonicalPath(Path), &UnsavedText::File);
    if (Found == Unsaved.end())
      return nullptr;
    const auto &[Name, Text] = *Found;
    // Clang takes a time of zero to mean that there is none.
    auto Time = sys::toTimePoint(1 + (xxh3_64bits(Text) >> 33));
    return std::make_unique<UnsavedFile>(
        vfs::Status(Given, {~0ull, xxh3_64bits(Name)}, Time, 0, 0, Text.size(),
                    sys::fs::file_type::regular_file, sys::fs::all_read),
        Text);
  }

  llvm::ArrayRef<UnsavedText> Unsaved;
};

} // namespace

std::string canonicalPath(StringRef Path) {
  SmallString<256> Real;
  if (!sys::fs::real_path(Path, Real))
    return std::string(Real);
  // A file that was never saved keeps its name once it is.
  if (sys::fs::real_path(sys::path::parent_path(Path), Real))
    return Path.str();
  sys::path::append(Real, sys::path::filename(Path));
  return std::string(Real);
}

FileSystemRef withUnsaved(FileSystemRef Disk,
                          llvm::ArrayRef<UnsavedText> Unsaved) {
  return makeIntrusiveRefCnt<EditedFiles>(std::move(Disk), Unsaved);
}

} // namespace cuda_warp
