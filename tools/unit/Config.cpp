#include "tools/unit/Config.h"
#include "checks/CheckOptions.h"
#include "checks/Instantiations.h"
#include "checks/Registry.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace cuda_warp {

Expected<ClangTidyOptions> parseConfig(StringRef Text, StringRef Name) {
  std::string Problem;
  auto Parsed = clang::tidy::parseConfigurationWithDiags(
      {Text, Name}, [&](const SMDiagnostic &Found) {
        if (Problem.empty() && Found.getKind() == SourceMgr::DK_Error)
          Problem =
              formatv("line {0}: {1}", Found.getLineNo(), Found.getMessage());
      });
  if (!Parsed)
    return createStringError("cannot parse " + Name + ": " + Problem);
  return *Parsed;
}

std::vector<std::string> extraFlagsOf(const ClangTidyOptions &Options) {
  std::vector<std::string> Flags;
  for (const auto &List : {Options.ExtraArgsBefore, Options.ExtraArgs})
    if (List)
      append_range(Flags, *List);
  return Flags;
}

std::vector<std::string> instantiationsOf(const ClangTidyOptions &Options) {
  std::vector<std::string> Names;
  // The checks say what is wrong with a list that does not parse.
  if (auto Entries = expectedToOptional(parseInstantiations(
          Options.CheckOptions.lookup(InstantiationsKey).Value)))
    for (ConfiguredKernel &Entry : *Entries)
      Names.push_back(std::move(Entry.Name));
  return Names;
}

bool enablesAnyCheck(const ClangTidyOptions &Options) {
  clang::tidy::GlobList Enabled(Options.Checks.value_or(""));
  return any_of(allChecks(), [&](const CheckInfo &Check) {
    return Enabled.contains(Check.Name);
  });
}

/// Fails if \p Written is meant to be one of \p Known, but is none.
static Error checkSpelling(StringRef Written, ArrayRef<StringRef> Known,
                           StringRef Kind) {
  constexpr StringLiteral Prefix = "cuda-warp";
  // A glob may lack the prefix, and other tools' names pass through here too.
  if (Written.take_front(Prefix.size()).edit_distance_insensitive(Prefix) > 2 ||
      any_of(Known, [&](StringRef Name) {
        return clang::tidy::GlobList(Written).contains(Name);
      }))
    return Error::success();
  StringRef Nearest = *std::ranges::min_element(Known, {}, [&](StringRef Name) {
    return Name.edit_distance_insensitive(Written) +
           2 * Name.split('.').second.edit_distance_insensitive(
                   Written.split('.').second);
  });
  return createStringError("there is no " + Kind + " '" + Written +
                           "'; did you mean '" + Nearest + "'?");
}

static Error checkSpelling(const ClangTidyOptions &Options) {
  SmallVector<StringRef> Checks, Globs;
  for (const CheckInfo &Check : allChecks())
    Checks.push_back(Check.Name);
  for (const auto *List : {&Options.Checks, &Options.WarningsAsErrors})
    if (*List)
      SplitString(**List, Globs, ", \t\r\n");
  for (StringRef Glob : Globs)
    if (Error Bad = checkSpelling(Glob.ltrim('-'), Checks, "check"))
      return Bad;
  for (StringRef Key : Options.CheckOptions.keys())
    if (Error Bad = checkSpelling(Key, allOptionKeys(), "option"))
      return Bad;
  return Error::success();
}

/// The configurations that apply to \p File, the nearest first. Clang-tidy's
/// own provider would skip a malformed one and carry on without its options.
static Expected<std::vector<ClangTidyOptions>>
readConfigs(StringRef File, const std::optional<ClangTidyOptions> &Instead) {
  std::vector<ClangTidyOptions> Configs;
  if (Instead)
    Configs.push_back(*Instead);
  for (StringRef Folder = sys::path::parent_path(File);
       !Folder.empty() &&
       (Configs.empty() || Configs.back().InheritParentConfig.value_or(false));
       Folder = sys::path::parent_path(Folder)) {
    SmallString<256> Path(Folder);
    sys::path::append(Path, ".clang-tidy");
    auto Text = MemoryBuffer::getFile(Path);
    if (Text && (*Text)->getBufferSize())
      if (Error Bad = parseConfig((*Text)->getBuffer(), Path)
                          .moveInto(Configs.emplace_back()))
        return Bad;
  }
  return Configs;
}

Expected<ClangTidyOptions>
optionsFor(StringRef File, const ClangTidyOptions &Overrides,
           const std::optional<ClangTidyOptions> &Instead) {
  Expected<std::vector<ClangTidyOptions>> Configs = readConfigs(File, Instead);
  if (!Configs)
    return Configs.takeError();
  ClangTidyOptions Options = ClangTidyOptions::getDefaults();
  Options.Checks = "cuda-warp-*";
  Options.HeaderFilterRegex = ".*";
  unsigned Order = 0;
  for (const ClangTidyOptions &Config : reverse(*Configs))
    Options.mergeWith(Config, ++Order);

  if (Error Bad = checkSpelling(Options.merge(Overrides, Order + 1)))
    return Bad;
  StringRef Written = StringRef(*Options.Checks).split(',').second.trim();
  if (!enablesAnyCheck(Options) && !Written.contains("cuda-warp") &&
      Written != "-*" && !Written.ends_with(",-*")) {
    Options.Checks = "cuda-warp-*";
    Options.WarningsAsErrors = "";
  }
  return Options.merge(Overrides, ++Order);
}

} // namespace cuda_warp
