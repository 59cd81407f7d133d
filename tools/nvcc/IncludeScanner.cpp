#include "tools/nvcc/IncludeScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cuda_warp {

ArrayRef<std::string> IncludeScanner::namesIn(StringRef File) {
  auto [Entry, IsNew] = Names.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  if (auto Text = MemoryBuffer::getFile(File))
    for (line_iterator Line(**Text); !Line.is_at_end(); ++Line)
      if (StringRef Rest = Line->ltrim(" \t\xEF\xBB\xBF");
          Rest.consume_front("#") && Rest.ltrim().starts_with("include")) {
        Rest = Rest.substr(Rest.find_first_of("\"<")).substr(1);
        Entry->second.emplace_back(Rest.take_front(Rest.find_first_of("\">")));
      }
  return Entry->second;
}

bool IncludeScanner::includes(const Unit &Source, StringRef Header) {
  // The first is the including file's own folder.
  std::vector<std::string> Folders(1);
  for (auto [Flag, Value] : zip(Source.Flags, drop_begin(Source.Flags)))
    if (Flag == "-I" || Flag == "-iquote")
      Folders.push_back(Value);

  std::set<sys::fs::UniqueID> Seen;
  for (std::vector<std::string> Pending{Source.File}; !Pending.empty();) {
    std::string File = std::move(Pending.back());
    Pending.pop_back();
    if (sys::fs::equivalent(File, Header))
      return true;
    Folders[0] = sys::path::parent_path(File);
    for (StringRef Name : namesIn(File))
      for (StringRef Folder : Folders) {
        std::string Path = absolutePath(Name, Folder);
        sys::fs::file_status Status;
        if (sys::fs::status(Path, Status) || !is_regular_file(Status))
          continue;
        if (Seen.insert(Status.getUniqueID()).second)
          Pending.push_back(std::move(Path));
        break;
      }
  }
  return false;
}

} // namespace cuda_warp
