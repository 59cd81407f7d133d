#include "tools/nvcc/IncludeScanner.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
namespace scan = clang::dependency_directives_scan;

namespace cuda_warp {

ArrayRef<std::string> IncludeScanner::namesIn(StringRef File) {
  auto [Entry, IsNew] = Names.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  auto Buffer = MemoryBuffer::getFile(File);
  StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Directives;
  clang::scanSourceForDependencyDirectives(Text, Tokens, Directives);
  for (const scan::Directive &Line : Directives)
    if (is_contained({scan::pp_include, scan::pp_include_next}, Line.Kind))
      for (const scan::Token &Name : Line.Tokens)
        if (Name.isOneOf(clang::tok::header_name, clang::tok::string_literal))
          Entry->second.emplace_back(
              Text.substr(Name.Offset + 1, Name.Length - 2));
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
