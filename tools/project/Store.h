// A folder of disposable entries that any number of runs may share. An entry
// that is missing, damaged or cannot be written is simply not there.

#ifndef CUDA_WARP_TOOLS_PROJECT_STORE_H
#define CUDA_WARP_TOOLS_PROJECT_STORE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace cuda_warp {

class Store {
public:
  /// Entries of another build of the tool are never seen.
  explicit Store(std::string Folder);

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::SmallVector<llvm::StringRef, 3> Parts;
  };
  /// A key is any text that holds all that the content depends on.
  std::optional<Entry> read(llvm::StringRef Key) const;
  void write(llvm::StringRef Key, llvm::ArrayRef<llvm::StringRef> Parts) const;
  /// Runs \p Work when no other process is at work on that key: now, or only
  /// if \p Waits, later.
  void claim(llvm::StringRef Key, bool Waits,
             llvm::function_ref<void()> Work) const;
  /// Deletes what has lain unused for a week, or is past 4 GiB in all.
  void prune() const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  /// The tool, and the environment variables that clang reads.
  std::string Salt;
};

} // namespace cuda_warp

#endif
