#include "tools/driver/ApplyFixes.h"
#include "tools/project/EditSet.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;

namespace cuda_warp {

Error replaceFile(StringRef Given, StringRef Content) {
  SmallString<256> Path;
  if (sys::fs::real_path(Given, Path))
    Path = Given;
  sys::fs::file_status Old;
  bool Existed = !sys::fs::status(Path, Old);
  if (Existed && !sys::fs::can_write(Path))
    return createFileError(Given,
                           make_error_code(std::errc::permission_denied));
  // The draft deletes itself on a signal.
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Draft)
    return createFileError(Given, Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Content;
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (Existed) {
    std::ignore =
        sys::fs::changeFileOwnership(Draft->FD, Old.getUser(), Old.getGroup());
    std::ignore = sys::fs::setPermissions(Draft->FD, Old.permissions());
  }
  if (!Failure && fsync(Draft->FD))
    Failure = errnoAsErrorCode();
  if (Failure)
    return joinErrors(createFileError(Given, Failure), Draft->discard());
  return Draft->keep(Path);
}

namespace {

ArrayRef<TextEdit> fixOf(const Warning &Entry, bool WithGuesses) {
  if (Entry.Main.Fix.empty() && WithGuesses)
    for (const Remark &Note : Entry.Notes)
      if (!Note.Fix.empty())
        return Note.Fix;
  return Entry.Main.Fix;
}

Error rewrite(const EditSet::FileEdits &Edits, uint64_t Analysed) {
  auto Buffer = MemoryBuffer::getFile(Edits.Path);
  if (!Buffer)
    return createFileError(Edits.Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  if (hashContent(Text) != Analysed)
    return createStringError("'" + Edits.Path +
                             "' changed while it was analysed");
  Expected<std::string> Fixed =
      clang::tooling::applyAllReplacements(Text, Edits.Ordered);
  return Fixed ? replaceFile(Edits.Path, *Fixed) : Fixed.takeError();
}

} // namespace

FixReport applyFixes(const ProjectResult &Result, bool WithGuesses) {
  EditSet All;
  FixReport Report;
  for (const Warning &Entry : Result.Merged.Warnings)
    Report.Deferred += !All.add(fixOf(Entry, WithGuesses));

  for (const EditSet::FileEdits &Edits : make_second_range(All.files())) {
    if (Edits.Accepted.empty())
      continue;
    if (Error Bad = rewrite(Edits, Result.FixedContents.lookup(Edits.Path))) {
      Report.Failures.push_back(toString(std::move(Bad)));
      continue;
    }
    Report.Applied += Edits.Fixes;
    ++Report.Files;
  }
  return Report;
}

} // namespace cuda_warp
