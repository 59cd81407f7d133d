#include "tools/project/Inputs.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cuda_warp {

uint64_t hashContent(StringRef Content) { return xxh3_64bits(Content) | 1; }

static uint64_t hashType(const ErrorOr<vfs::Status> &Status) {
  return Status ? 1 + static_cast<uint64_t>(Status->getType()) : 0;
}

static uint64_t hashListing(vfs::FileSystem &Disk, const Twine &Folder) {
  uint64_t Sum = 0;
  std::error_code Failure;
  for (vfs::directory_iterator Entry = Disk.dir_begin(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Sum += hashContent(sys::path::filename(Entry->path()));
  return Sum;
}

namespace {
/// Hands clang the very bytes that were hashed.
class ReadFile : public vfs::File {
public:
  ReadFile(const vfs::Status &Status, std::unique_ptr<MemoryBuffer> Content)
      : Status(vfs::Status::copyWithNewSize(Status, Content->getBufferSize())),
        Content(std::move(Content)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Content->getBuffer(), Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  std::unique_ptr<MemoryBuffer> Content;
};
} // namespace

void RecordingFileSystem::record(const Twine &Path, Input::Question Asked,
                                 uint64_t Answer) {
  SmallString<256> Whole;
  Path.toVector(Whole);
  std::ignore = makeAbsolute(Whole);
  Answers.try_emplace({std::string(Whole), Asked}, Answer);
}

ErrorOr<vfs::Status> RecordingFileSystem::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  record(Path, Input::Type, hashType(Status));
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFileSystem::openFileForRead(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  if (!Status || !Status->isRegularFile()) {
    record(Path, Input::Type, hashType(Status));
    return ProxyFileSystem::openFileForRead(Path);
  }
  auto Content = getUnderlyingFS().getBufferForFile(
      Path, -1, /*RequiresNullTerminator=*/false);
  record(Path, Input::Content,
         Content ? hashContent((*Content)->getBuffer()) : 0);
  if (!Content)
    return Content.getError();
  return std::make_unique<ReadFile>(*Status, std::move(*Content));
}

vfs::directory_iterator
RecordingFileSystem::dir_begin(const Twine &Path, std::error_code &Failure) {
  record(Path, Input::Listing, hashListing(getUnderlyingFS(), Path));
  return ProxyFileSystem::dir_begin(Path, Failure);
}

void RecordingFileSystem::adopt(ArrayRef<Input> Others) {
  for (const Input &Other : Others)
    Answers.try_emplace({Other.Path, Other.Asked}, Other.Answer);
}

std::vector<Input> RecordingFileSystem::inputs() const {
  std::vector<Input> All;
  All.reserve(Answers.size());
  for (const auto &[Question, Answer] : Answers)
    All.push_back({Question.first, Question.second, Answer});
  return All;
}

static uint64_t ask(vfs::FileSystem &Disk, const Input &Question) {
  if (Question.Asked == Input::Listing)
    return hashListing(Disk, Question.Path);
  if (Question.Asked == Input::Type)
    return hashType(Disk.status(Question.Path));
  auto Content = Disk.getBufferForFile(Question.Path, -1,
                                       /*RequiresNullTerminator=*/false);
  return Content ? hashContent((*Content)->getBuffer()) : 0;
}

bool InputChecker::areUnchanged(ArrayRef<Input> Recorded) {
  return all_of(Recorded, [&](const Input &Then) {
    auto [Now, IsNew] = Answers[Then.Asked].try_emplace(Then.Path);
    if (IsNew)
      Now->second = ask(*Disk, Then);
    return Now->second == Then.Answer;
  });
}

} // namespace cuda_warp
