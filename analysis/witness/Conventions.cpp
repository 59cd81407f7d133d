#include "analysis/witness/Conventions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {

/// Whether the last member of \p Name has one of the words in \p Wanted.
static bool hasWord(StringRef Name, StringRef Wanted) {
  std::string Last =
      convertToSnakeFromCamelCase(Name.substr(Name.rfind('.') + 1));
  return any_of(split(Last, '_'), [&](StringRef Word) {
    return is_contained(split(Wanted, ' '), Word);
  });
}

bool namesMultiplier(StringRef Name) {
  return hasWord(Name, "b batch batches h heads nheads splits groups sm sms") &&
         !hasWord(Name, "stride");
}

bool namesOffsets(StringRef Name) { return hasWord(Name, "cu indptr offsets"); }

bool namesStart(StringRef Name) { return hasWord(Name, "begin start"); }

} // namespace cuda_warp
