#include "tools/project/Store.h"
#include "tools/project/Inputs.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_warp {

/// An entry starts with the number of its parts, and each part with these. The
/// sizes keep the first part aligned, as clang needs of an image.
using Word = support::ulittle64_t;
struct PartHeader {
  Word Size, Checksum;
};

template <typename T> static const T *take(StringRef &Bytes) {
  const char *Start = Bytes.size() < sizeof(T) ? nullptr : Bytes.data();
  Bytes = Bytes.substr(sizeof(T));
  return reinterpret_cast<const T *>(Start);
}

Store::Store(std::string Folder)
    : Folder(std::move(Folder)), Salt(clang::getClangFullVersion()) {
  std::ignore = sys::fs::create_directories(this->Folder);
  if (auto Tool = MemoryBuffer::getFile("/proc/self/exe"))
    Salt += utohexstr(hashContent((*Tool)->getBuffer()));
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
  StringRef Rest = (*File)->getBuffer();
  Entry Read{std::move(*File)};
  const Word *Count = take<Word>(Rest);
  while (const PartHeader *Next = take<PartHeader>(Rest)) {
    Read.Parts.push_back(Rest.take_front(Next->Size));
    if (hashContent(Read.Parts.back()) != Next->Checksum)
      return std::nullopt;
    Rest = Rest.substr(Next->Size);
  }
  if (Read.Parts.empty() || Read.Parts.size() != *Count)
    return std::nullopt;
  return Read;
}

void Store::write(StringRef Key, ArrayRef<StringRef> Parts) const {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Folder + "/llvmcache-draft-%%%%%%%%");
  if (!Draft)
    return consumeError(Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  support::endian::Writer Words(Out, endianness::little);
  Words.write<uint64_t>(Parts.size());
  for (StringRef Part : Parts) {
    Words.write<uint64_t>({Part.size(), hashContent(Part)});
    Out << Part;
  }
  consumeError(Out.has_error() ? Draft->discard() : Draft->keep(pathOf(Key)));
  Out.clear_error();
}

void Store::claim(StringRef Key, bool Waits, function_ref<void()> Work) const {
  int Lock = -1;
  if (sys::fs::openFileForWrite(pathOf(Key) + ".lock", Lock,
                                sys::fs::CD_OpenAlways))
    return;
  if (!(Waits ? sys::fs::lockFile(Lock) : sys::fs::tryLockFile(Lock)))
    Work();
  std::ignore = sys::Process::SafelyCloseFileDescriptor(Lock);
}

void Store::prune() const {
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = uint64_t(4) << 30;
  pruneCache(Folder, Policy);
}

} // namespace cuda_warp
