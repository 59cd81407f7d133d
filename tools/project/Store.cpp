#include "tools/project/Store.h"
#include "tools/project/Inputs.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_warp {

constexpr unsigned ChecksumSize = 16;

static std::string checksumOf(StringRef Content) {
  return utohexstr(hashContent(Content), /*LowerCase=*/true, ChecksumSize);
}

Store::Store(std::string Folder)
    : Folder(std::move(Folder)), Salt(clang::getClangFullVersion()) {
  std::ignore = sys::fs::create_directories(this->Folder);
  if (auto Tool = MemoryBuffer::getFile("/proc/self/exe"))
    Salt += checksumOf((*Tool)->getBuffer());
  for (StringRef Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Salt += '\0' + sys::Process::GetEnv(Variable).value_or("");
}

std::string Store::pathOf(StringRef Key) const {
  BLAKE3 Hash;
  Hash.update(Salt);
  Hash.update(Key);
  // The prefix marks the files that pruneCache may delete.
  return Folder + "/llvmcache-" + toHex(Hash.final<16>(), /*LowerCase=*/true);
}

std::optional<Store::Entry> Store::read(StringRef Key) const {
  auto File = MemoryBuffer::getFile(pathOf(Key), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return std::nullopt;
  StringRef Whole = (*File)->getBuffer(), Content = Whole.substr(ChecksumSize);
  if (!Whole.starts_with(checksumOf(Content)))
    return std::nullopt;
  return Entry{std::move(*File), Content};
}

void Store::write(StringRef Key, StringRef Content) const {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Folder + "/llvmcache-draft-%%%%%%%%");
  if (!Draft)
    return consumeError(Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << checksumOf(Content) << Content;
  consumeError(Out.has_error() ? Draft->discard() : Draft->keep(pathOf(Key)));
  Out.clear_error();
}

void Store::ifUnclaimed(StringRef Key, function_ref<void()> Work) const {
  int Lock = -1;
  if (sys::fs::openFileForWrite(pathOf(Key) + ".lock", Lock,
                                sys::fs::CD_OpenAlways))
    return;
  if (!sys::fs::tryLockFile(Lock))
    Work();
  std::ignore = sys::Process::SafelyCloseFileDescriptor(Lock);
}

void Store::prune() const {
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = uint64_t(1) << 30;
  pruneCache(Folder, Policy);
}

} // namespace cuda_warp
