#include "tools/lsp/UserHeaders.h"
#include "tools/lsp/Paths.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;

namespace cuda_warp::lsp {

/// Leaves the route empty for a header that a flag includes.
static void traceRoute(FileID File, const SourceManager &Sources,
                       UserHeaders::Header &Into) {
  FileManager &Files = Sources.getFileManager();
  while (File != Sources.getMainFileID()) {
    SourceLocation Line = Sources.getIncludeLoc(File);
    if (Line.isInvalid() || Sources.getFilename(Line).empty())
      return Into.Route.clear();
    auto [Includer, Offset] = Sources.getDecomposedLoc(Line);
    Into.Route.insert(
        Into.Route.begin(),
        {includedName(Sources.getCharacterData(Line), pathOf(Includer, Sources),
                      Files.getVirtualFileSystem()),
         pathOf(File, Sources)});
    Into.IncludedAt = Offset;
    File = Includer;
  }
}

void forEachUserFile(const SourceManager &Sources,
                     llvm::function_ref<void(std::string, FileID)> Seen) {
  for (unsigned Index : llvm::seq(Sources.local_sloc_entry_size())) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || isSystem(Entry.getFile().getFileCharacteristic()) ||
        !Entry.getFile().getContentCache().OrigEntry)
      continue;
    FileID File = Sources.getFileID(
        SourceLocation::getFromRawEncoding(Entry.getOffset()));
    Seen(canonicalPath(pathOf(File, Sources)), File);
  }
}

UserHeaders userHeadersOf(CompilerInstance &Compiler) {
  const SourceManager &Sources = Compiler.getSourceManager();
  HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
  UserHeaders Found;
  forEachUserFile(Sources, [&](std::string Path, FileID File) {
    auto Status = Compiler.getVirtualFileSystem().status(Path);
    if (File == Sources.getMainFileID() || !Status)
      return;
    UserHeaders::Header Read{Status->getLastModificationTime()};
    traceRoute(File, Sources, Read);
    if (Read.Route.size() == 1 && !Search.isFileMultipleIncludeGuarded(
                                      *Sources.getFileEntryRefForID(File)))
      Found.LastUnguarded = Read.IncludedAt;
    Found.Headers.try_emplace(std::move(Path), std::move(Read));
  });
  return Found;
}

} // namespace cuda_warp::lsp
