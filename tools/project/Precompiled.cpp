#include "tools/project/Precompiled.h"
#include "tools/project/Archive.h"
#include "tools/project/EditedFiles.h"
#include "tools/project/Variants.h"

using namespace clang;

namespace cuda_warp {

static auto membersOf(ImageNotes::Error &E) {
  return std::tie(E.Loc, E.Message, E.InstantiatedAt);
}
static auto membersOf(Precompiled &P) {
  return std::tie(P.Notes.Errors, P.Notes.Skipped, P.Notes.Declarations,
                  P.Notes.Applied, P.Inputs, P.MentionsArchitecture);
}

std::string imageKey(const Unit &Source, Architecture Target, const Head &Top) {
  std::vector<std::string> Parts = Source.clangCommand(Target);
  llvm::erase(Parts, Source.File);
  llvm::append_values(Parts, Source.Directory, Top.File, Top.Text);
  // Any draft serves.
  Parts.emplace_back(Top.Draft.empty() ? "" : "drafted");
  return encode(std::move(Parts));
}

bool Precompiled::reads(StringRef File) const {
  if (ReadFiles.empty())
    for (const Input &Read : Inputs)
      if (Read.Asked == Input::Content)
        ReadFiles.insert(canonicalPath(Read.Path));
  return ReadFiles.contains(canonicalPath(File));
}

Lessons Precompiled::concerning(Lessons Known) const {
  auto IsForeign = [&](const auto &Lesson) { return !reads(Lesson.File); };
  std::erase_if(Known.Repairs, IsForeign);
  std::erase_if(Known.EagerBodies, IsForeign);
  Known.AvoidsDraft = false;
  return Known;
}

bool Precompiled::reflects(const Lessons &Known) const {
  Lessons Wanted = concerning(Known);
  Wanted.add(Notes.Applied);
  return Wanted.size() == Notes.Applied.size();
}

std::optional<Precompiled>
Precompiled::build(const CompilerInvocation &Invocation, FileSystemRef Files,
                   Head Source, const Lessons &Known,
                   std::function<void(CompilerInstance &)> AfterParse) {
  auto Disk = llvm::makeIntrusiveRefCnt<RecordingFileSystem>(std::move(Files));
  bool Mentions = false;
  auto Watch = [&](CompilerInstance &Compiler) {
    watchForArchitectureMacros(Compiler.getPreprocessor(), Mentions);
  };
  std::optional<Image> Built =
      precompile(Invocation, Disk, std::move(Source),
                 {Known, Watch, std::move(AfterParse)});
  if (!Built)
    return std::nullopt;
  Precompiled Result{std::move(*Built), Disk->inputs(), Mentions};
  // A lesson holds only while its file stays as it is.
  Result.Notes.Applied = Result.concerning(Result.Notes.Applied);
  return Result;
}

void Precompiled::save(const Store &Shelf, StringRef Key) {
  Precompiled Rest{{.Notes = Notes}, Inputs, MentionsArchitecture};
  Shelf.write(Key, {Ast, Bodies, encode(std::move(Rest))});
}

std::optional<Precompiled> Precompiled::load(const Store &Shelf, StringRef Key,
                                             Head Source) {
  std::optional<Store::Entry> Entry = Shelf.read(Key);
  if (!Entry)
    return std::nullopt;
  std::optional<Precompiled> Stored = decode<Precompiled>(Entry->Parts.back());
  if (!Stored || !InputChecker().areUnchanged(Stored->Inputs))
    return std::nullopt;
  Stored->Source = std::move(Source);
  Stored->Ast = Entry->Parts[0];
  Stored->Bodies = Entry->Parts[1];
  Stored->Storage.push_back(std::move(Entry->File));
  return Stored;
}

} // namespace cuda_warp
