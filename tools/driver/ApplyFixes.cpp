#include "tools/driver/ApplyFixes.h"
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

/// The edits of one file, whichever of its names they came under.
struct FileEdits {
  std::string Path;
  /// By offset and length.
  std::map<std::pair<unsigned, unsigned>, std::string> Texts;
  size_t Fixes = 0;

  bool has(const TextEdit &Change) const {
    auto Found = Texts.find({Change.Replaced.Offset, Change.Replaced.Length});
    return Found != Texts.end() && Found->second == Change.Text;
  }
  bool conflictsWith(const TextEdit &Change) const {
    unsigned Begin = Change.Replaced.Offset,
             End = Begin + Change.Replaced.Length;
    return !has(Change) && any_of(Texts, [&](const auto &Other) {
      auto [Offset, Length] = Other.first;
      return (Begin < Offset + Length && Offset < End) ||
             (Begin == Offset && End == Offset + Length);
    });
  }
};

ArrayRef<TextEdit> fixOf(const Warning &Entry, bool WithGuesses) {
  if (Entry.Main.Fix.empty() && WithGuesses)
    for (const Remark &Note : Entry.Notes)
      if (!Note.Fix.empty())
        return Note.Fix;
  return Entry.Main.Fix;
}

Error rewrite(const FileEdits &Edits, uint64_t Analysed) {
  auto Buffer = MemoryBuffer::getFile(Edits.Path);
  if (!Buffer)
    return createFileError(Edits.Path, Buffer.getError());
  std::string Text = (*Buffer)->getBuffer().str();
  if (hashContent(Text) != Analysed)
    return createStringError("'" + Edits.Path +
                             "' changed while it was analysed");
  for (const auto &[Range, New] : reverse(Edits.Texts))
    Text.replace(Range.first, Range.second, New);
  return replaceFile(Edits.Path, Text);
}

} // namespace

FixReport applyFixes(const ProjectResult &Result, bool WithGuesses) {
  std::map<std::string, FileEdits> Files;
  auto EditsOf = [&](const TextEdit &Change) -> FileEdits & {
    SmallString<256> Real;
    if (sys::fs::real_path(Change.Replaced.File, Real))
      Real = Change.Replaced.File;
    return Files.try_emplace(std::string(Real), FileEdits{Change.Replaced.File})
        .first->second;
  };

  FixReport Report;
  for (const Warning &Entry : Result.Merged.Warnings) {
    ArrayRef<TextEdit> Fix = fixOf(Entry, WithGuesses);
    if (all_of(Fix, [&](const TextEdit &Change) {
          return EditsOf(Change).has(Change);
        }))
      continue;
    if (any_of(Fix, [&](const TextEdit &Change) {
          return EditsOf(Change).conflictsWith(Change);
        })) {
      ++Report.Deferred;
      continue;
    }
    for (const TextEdit &Change : Fix)
      EditsOf(Change).Texts[{Change.Replaced.Offset, Change.Replaced.Length}] =
          Change.Text;
    ++EditsOf(Fix.back()).Fixes;
  }

  for (const FileEdits &Edits : make_second_range(Files)) {
    if (Edits.Texts.empty())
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
