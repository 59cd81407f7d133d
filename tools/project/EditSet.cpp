#include "tools/project/EditSet.h"
#include "tools/project/EditedFiles.h"

using namespace llvm;

namespace cuda_warp {

bool EditSet::add(ArrayRef<TextEdit> Fix) {
  SmallVector<std::pair<FileEdits *, clang::tooling::Replacement>> Added;
  for (const auto &[Replaced, Text] : Fix) {
    FileEdits &File =
        Files
            .try_emplace(canonicalPath(Replaced.File), FileEdits{Replaced.File})
            .first->second;
    clang::tooling::Replacement Edit(File.Path, Replaced.Offset,
                                     Replaced.Length, Text);
    if (File.Accepted.contains(Edit))
      continue;
    if (!errorToBool(File.Ordered.add(Edit))) {
      File.Accepted.insert(Edit);
      Added.emplace_back(&File, Edit);
      continue;
    }
    // Replacements cannot drop a member, so it is built again.
    for (auto &[Touched, Undone] : Added) {
      Touched->Accepted.erase(Undone);
      Touched->Ordered.clear();
      for (const clang::tooling::Replacement &Kept : Touched->Accepted)
        consumeError(Touched->Ordered.add(Kept));
    }
    return false;
  }
  if (!Added.empty())
    ++Added.back().first->Fixes;
  return true;
}

} // namespace cuda_warp
