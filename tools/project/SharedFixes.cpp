#include "tools/project/SharedFixes.h"
#include "tools/nvcc/IncludeScanner.h"
#include "tools/project/EditSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cuda_warp {

namespace {

using Fix = std::vector<TextEdit>;

/// Each trial lints the other readers once. What is left untried is withheld.
constexpr unsigned MaxTrials = 32;

void forEachFix(Job &Done, function_ref<void(Fix &)> Visit) {
  for (Warning &Entry : Done.Got.Result.Warnings)
    for (Remark &Part :
         concat<Remark>(MutableArrayRef(Entry.Main), Entry.Notes))
      if (!Part.Fix.empty())
        Visit(Part.Fix);
}

/// What a unit does, in terms that survive an edit of its text.
struct Behaviour {
  using Launch = std::pair<std::string, std::string>;
  std::map<Launch, size_t> Faults;
  std::map<
      Launch,
      std::multiset<std::tuple<std::string, std::string, unsigned, SiteStatus>>>
      Sites;
  size_t Complaints;

  explicit Behaviour(const LintResult &Result)
      : Complaints(Result.Warnings.size() + Result.IgnoredErrors.size()) {
    for (const SiteResult &Site : Result.Sites) {
      Launch Under(Site.Kernel, Site.Shape);
      Faults[Under] += Site.Status == SiteStatus::Faulty;
      Sites[Under].emplace(Site.Operation, Site.Threads, Site.Objects,
                           Site.Status);
    }
  }

  /// A launch may change only by losing a fault.
  bool isHarmedIn(Behaviour After) {
    return After.Complaints > Complaints ||
           any_of(Sites, [&](const auto &Entry) {
             const auto &[Under, Before] = Entry;
             return After.Sites[Under].empty() ||
                    (After.Sites[Under] != Before &&
                     After.Faults[Under] >= Faults[Under]);
           });
  }
};

class Trials {
public:
  Trials(std::deque<Job> &Jobs, Runner &Workers)
      : Jobs(Jobs), Workers(Workers) {}

  size_t run(std::vector<Task> Unread) {
    collectOffers();
    findReaders(std::move(Unread));
    avoidMissingHelpers();
    std::vector<Fix> Shared;
    for (const Fix &Offered : make_first_range(Offers))
      if (!bystanders(Offered).empty())
        Shared.push_back(Offered);
    verify(Shared);
    for (Job &Done : Jobs)
      forEachFix(Done, [&](Fix &Offered) {
        if (Harmful.contains(Offered))
          Offered.clear();
      });
    return Harmful.size();
  }

private:
  void collectOffers() {
    Offers.clear();
    for (Job &Done : Jobs)
      forEachFix(Done, [&](Fix &Offered) {
        Offers[Offered].insert(&Done);
        for (const TextEdit &Change : Offered)
          Readers[Change.Replaced.File];
      });
  }

  bool reads(const Job &Done, StringRef File) {
    if (!Done.Got.Failure.empty())
      return Scanner.includes(Done.Asked.Source, File);
    return any_of(Done.Got.Inputs, [&](const Input &Read) {
      return Read.Asked == Input::Content && Read.Answer == contentOf(File) &&
             sys::fs::equivalent(Read.Path, File);
    });
  }

  uint64_t contentOf(StringRef File) {
    auto [Entry, IsNew] = Contents.try_emplace(File);
    if (IsNew)
      if (auto Buffer = MemoryBuffer::getFile(File))
        Entry->second = hashContent((*Buffer)->getBuffer());
    return Entry->second;
  }

  void findReaders(std::vector<Task> Unread) {
    for (Task &Other : Unread)
      if (any_of(make_first_range(Readers), [&](StringRef File) {
            return Scanner.includes(Other.Source, File);
          }))
        Extra.push_back({std::move(Other)});
    Workers.run(to_vector(make_pointer_range(Extra)));
    for (auto &[File, Found] : Readers)
      for (const Job &Done : concat<const Job>(Jobs, Extra))
        if (reads(Done, File))
          Found.push_back(&Done);
  }

  /// The units that read what \p Offered edits, and do not offer it too.
  std::set<const Job *> bystanders(const Fix &Offered) {
    std::set<const Job *> Found;
    for (const TextEdit &Change : Offered)
      for (const Job *Reader : Readers[Change.Replaced.File])
        if (!Offers[Offered].contains(Reader))
          Found.insert(Reader);
    return Found;
  }

  /// Has the fixes spelled out where another reader cannot find the helpers.
  void avoidMissingHelpers() {
    std::vector<Job *> Again;
    for (Job &Done : Jobs) {
      forEachFix(Done, [&](Fix &Offered) {
        Done.Asked.AvoidsHelpers |=
            Done.Got.Result.CanIncludeHelpers &&
            any_of(bystanders(Offered), [](const Job *Reader) {
              return !Reader->Got.Result.CanIncludeHelpers;
            });
      });
      if (Done.Asked.AvoidsHelpers)
        Again.push_back(&Done);
    }
    Workers.run(Again);
    collectOffers();
  }

  bool harms(const EditSet &Edits, ArrayRef<Fix> Fixes) {
    std::vector<UnsavedText> Edited;
    for (const auto &[Path, File] : Edits.files()) {
      auto Buffer = MemoryBuffer::getFile(Path);
      std::optional<std::string> Text;
      if (Buffer)
        Text = expectedToOptional(clang::tooling::applyAllReplacements(
            (*Buffer)->getBuffer(), File.Ordered));
      if (!Text)
        return true;
      Edited.push_back({Path, std::move(*Text)});
    }
    std::set<const Job *> Before;
    for (const Fix &Tried : Fixes)
      Before.merge(bystanders(Tried));
    std::deque<Job> After;
    for (const Job *Reader : Before) {
      if (!Reader->Got.Failure.empty())
        return true;
      After.emplace_back(Job{Reader->Asked}).Asked.Edited = Edited;
    }
    Workers.run(to_vector(make_pointer_range(After)));
    for (auto [Old, New] : zip(Before, After))
      if (!New.Got.Failure.empty() ||
          Behaviour(Old->Got.Result).isHarmedIn(Behaviour(New.Got.Result)))
        return true;
    return false;
  }

  /// Tries the fixes together, and halves the set to find the harmful ones.
  void verify(ArrayRef<Fix> Fixes) {
    if (Fixes.empty())
      return;
    if (++TrialsMade > MaxTrials)
      return Harmful.insert(Fixes.begin(), Fixes.end());
    EditSet Edits;
    if (all_of(Fixes, [&](const Fix &Next) { return Edits.add(Next); }) &&
        !harms(Edits, Fixes))
      return;
    if (Fixes.size() == 1)
      return Harmful.insert(Fixes.begin(), Fixes.end());
    verify(Fixes.take_front(Fixes.size() / 2));
    verify(Fixes.drop_front(Fixes.size() / 2));
  }

  std::deque<Job> &Jobs;
  /// The readers that nobody asked to lint.
  std::deque<Job> Extra;
  Runner &Workers;
  IncludeScanner Scanner;
  StringMap<uint64_t> Contents;
  std::map<Fix, std::set<const Job *>> Offers;
  std::map<std::string, std::vector<const Job *>> Readers;
  std::set<Fix> Harmful;
  unsigned TrialsMade = 0;
};

} // namespace

size_t withholdHarmfulFixes(std::deque<Job> &Jobs, std::vector<Task> Unread,
                            Runner &Workers) {
  return Trials(Jobs, Workers).run(std::move(Unread));
}

} // namespace cuda_warp
