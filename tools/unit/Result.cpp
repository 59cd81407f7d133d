#include "tools/unit/Result.h"
#include "checks/Registry.h"
#include <set>

namespace cuda_warp {

bool Warning::isUnanalyzed() const {
  return Check == checkName(CheckKind::Unanalyzed);
}

Warning unanalyzedFile(std::string File, std::string Text) {
  Warning Result{checkName(CheckKind::Unanalyzed).str()};
  Result.IsAboutWholeFile = true;
  Result.Main = {{std::move(File), 0, 0, 1, 1, 1, 1}, std::move(Text)};
  return Result;
}

template <typename T>
static void moveAll(std::vector<T> &From, std::vector<T> &To) {
  std::ranges::move(From, std::back_inserter(To));
}

void LintResult::append(LintResult Other) {
  moveAll(Other.Warnings, Warnings);
  moveAll(Other.Sites, Sites);
  moveAll(Other.Orders, Orders);
  moveAll(Other.Kernels, Kernels);
  moveAll(Other.Launches, Launches);
  moveAll(Other.IgnoredErrors, IgnoredErrors);
  CanIncludeHelpers |= Other.CanIncludeHelpers;
  CostlyKernels += Other.CostlyKernels;
}

/// Of the entries with one key, keeps the one with the lowest rank.
template <typename T, typename KeyFn, typename RankFn>
static void keepOnePerKey(std::vector<T> &Entries, KeyFn Key, RankFn Rank) {
  std::ranges::sort(Entries, {}, [&](const T &Entry) {
    return std::pair(Key(Entry), Rank(Entry));
  });
  Entries.erase(llvm::unique(Entries,
                             [&](const T &Left, const T &Right) {
                               return Key(Left) == Key(Right);
                             }),
                Entries.end());
}

template <typename T> static void keepDistinct(std::vector<T> &Entries) {
  llvm::sort(Entries);
  Entries.erase(llvm::unique(Entries), Entries.end());
}

/// A kernel in a header need only be instantiated and launched by one unit.
static void mergeKernels(std::vector<KernelResult> &Kernels,
                         std::vector<Warning> &Warnings) {
  keepOnePerKey(
      Kernels,
      [](const KernelResult &Entry) {
        return std::tie(Entry.At, Entry.Name, Entry.MangledName);
      },
      [](const KernelResult &Entry) {
        return std::pair(-static_cast<int>(Entry.Status),
                         llvm::StringRef(Entry.Details));
      });
  std::set<std::pair<Span, std::string>> Instantiated;
  for (const KernelResult &Entry : Kernels)
    if (Entry.Status != KernelStatus::NotInstantiated)
      Instantiated.emplace(Entry.At, Entry.Name);
  std::erase_if(Kernels, [&](const KernelResult &Entry) {
    return Entry.Status == KernelStatus::NotInstantiated &&
           Instantiated.contains({Entry.At, Entry.Name});
  });
  std::set<Span> Idle;
  for (const KernelResult &Entry : Kernels)
    if (Entry.Status < KernelStatus::Judged)
      Idle.insert(Entry.At);
  std::erase_if(Warnings, [&](const Warning &Entry) {
    return Entry.IsAboutIdleKernel && !Idle.contains(Entry.Main.At);
  });
}

void LintResult::normalize() {
  // A header's fix must suit every unit that includes it: none beats any, and
  // one that needs no #include beats one that does.
  keepOnePerKey(
      Warnings,
      [](const Warning &Entry) {
        return std::tie(Entry.Main.At, Entry.Check, Entry.Main.Text);
      },
      [](const Warning &Entry) { return Entry.Main.Fix.size(); });
  keepOnePerKey(
      Sites,
      [](const SiteResult &Entry) {
        return std::tie(Entry.At, Entry.Kernel, Entry.Operation, Entry.Shape,
                        Entry.Threads, Entry.PathHash);
      },
      [](const SiteResult &Entry) {
        return std::tuple(-static_cast<int>(severityOf(Entry.Status)),
                          Entry.ThreadsAreExact, llvm::StringRef(Entry.Reason));
      });
  keepOnePerKey(
      Orders,
      [](const OrderVerdict &Entry) {
        return std::tie(Entry.At, Entry.MangledName, Entry.Shape,
                        Entry.IsAboutRaces);
      },
      [](const OrderVerdict &Entry) {
        return std::pair(-static_cast<int>(Entry.Status),
                         llvm::StringRef(Entry.Details));
      });
  mergeKernels(Kernels, Warnings);
  keepDistinct(Launches);
  keepDistinct(IgnoredErrors);
}

} // namespace cuda_warp
