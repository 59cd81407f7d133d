#include "checks/CheckOptions.h"
#include "checks/Instantiations.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace cuda_warp {

static constexpr llvm::StringLiteral ShapesKey = "cuda-warp-linear.BlockShapes";
static constexpr llvm::StringLiteral BudgetKey = "cuda-warp-linear.StepBudget";
static constexpr std::pair<llvm::StringLiteral, bool AnalysisOptions::*>
    FlagKeys[] = {
        {StrictKey, &AnalysisOptions::IsStrict},
        {"cuda-warp-race.Pedantic", &AnalysisOptions::IsPedanticOnRaces},
        {"cuda-warp-lifetime.Pedantic",
         &AnalysisOptions::IsPedanticOnLifetimes},
};
static constexpr std::pair<llvm::StringLiteral, Contract> WrapperKeys[] = {
    {"cuda-warp-linear.OneWarpFunctions", Contract::OneWarp},
    {"cuda-warp-linear.OneThreadFunctions", Contract::OneThread},
    {"cuda-warp-linear.OncePerObjectFunctions", Contract::OncePerObject},
    {"cuda-warp-linear.WholeWarpFunctions", Contract::WholeWarps},
    {"cuda-warp-linear.WholeWarpgroupFunctions", Contract::WholeWarpgroups},
};

static SmallVector<StringRef> entriesOf(StringRef Text) {
  SmallVector<StringRef> Entries;
  for (StringRef Entry : llvm::split(Text, ';'))
    if (!Entry.trim().empty())
      Entries.push_back(Entry.trim());
  return Entries;
}

static Error checkName(StringRef Name) {
  auto IsNameChar = [](char C) {
    return isAsciiIdentifierContinue(C, /*AllowDollar=*/true) || !isASCII(C) ||
           C == ':' || C == '*';
  };
  if (Name.empty() || !llvm::all_of(Name, IsNameChar))
    return createStringError("'" + Name +
                             "' is not a function name; separate entries with "
                             "';' and leave template arguments out");
  return Error::success();
}

static Expected<BlockShape> parseShape(StringRef Text) {
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, 'x');
  std::array<unsigned, 3> Extents{1, 1, 1};
  for (auto [Axis, Part] : llvm::enumerate(Parts))
    if (Axis >= Extents.size() || Part.trim().getAsInteger(10, Extents[Axis]))
      return createStringError("'" + Text +
                               "' is not a shape such as 128, 32x4 or 8x4x2");
  BlockShape Shape{Extents[0], Extents[1], Extents[2]};
  if (!Shape.isLaunchable())
    return createStringError("no GPU launches a block of " + Text +
                             " threads: a block has 1 to 1024, and z is at "
                             "most 64");
  return Shape;
}

Expected<std::vector<DeclaredShape>> parseShapes(StringRef Text) {
  std::vector<DeclaredShape> Shapes;
  for (StringRef Entry : entriesOf(Text)) {
    if (!Entry.contains('='))
      return createStringError("'" + Entry +
                               "' is not of the form kernel=32x4");
    auto [Name, ShapeText] = Entry.split('=');
    if (Error Bad = checkName(Name.trim()))
      return Bad;
    Expected<BlockShape> Shape = parseShape(ShapeText.trim());
    if (!Shape)
      return Shape.takeError();
    Shapes.push_back({Name.trim().str(), *Shape});
  }
  return Shapes;
}

Expected<std::vector<std::string>> parseNames(StringRef Text) {
  std::vector<std::string> Names;
  for (StringRef Entry : entriesOf(Text)) {
    if (Error Bad = checkName(Entry))
      return Bad;
    Names.push_back(Entry.str());
  }
  return Names;
}

static StringRef configured(const tidy::ClangTidyContext &Tidy, StringRef Key) {
  if (llvm::StringSet<> *Known = Tidy.getOptionsCollector())
    Known->insert(Key);
  const auto &All = Tidy.getOptions().CheckOptions;
  auto Found = All.find(Key);
  return Found == All.end() ? StringRef() : StringRef(Found->second.Value);
}

AnalysisOptions readOptions(tidy::ClangTidyContext &Tidy) {
  auto Reject = [&](StringRef Key, Error Why) {
    Tidy.configurationDiag("invalid value for option '%0': %1")
        << Key << toString(std::move(Why));
  };

  AnalysisOptions Options;
  if (Error Bad =
          parseShapes(configured(Tidy, ShapesKey)).moveInto(Options.Shapes))
    Reject(ShapesKey, std::move(Bad));

  if (Error Bad = parseInstantiations(configured(Tidy, InstantiationsKey))
                      .moveInto(Options.Instantiations))
    Reject(InstantiationsKey, std::move(Bad));

  for (auto [Key, Rule] : WrapperKeys) {
    std::vector<std::string> Names;
    if (Error Bad = parseNames(configured(Tidy, Key)).moveInto(Names))
      Reject(Key, std::move(Bad));
    for (std::string &Name : Names)
      Options.Wrappers.push_back({std::move(Name), Rule});
  }

  if (StringRef Text = configured(Tidy, BudgetKey); !Text.empty()) {
    uint64_t Steps = 0;
    if (Text.getAsInteger(10, Steps) || !Steps)
      Reject(BudgetKey,
             createStringError("'" + Text + "' is not a positive integer"));
    else
      Options.StepBudget = Steps;
  }
  for (auto [Key, Flag] : FlagKeys) {
    StringRef Text = configured(Tidy, Key);
    if (std::optional<bool> IsOn = llvm::yaml::parseBool(Text))
      Options.*Flag = *IsOn;
    else if (Text == "1")
      Options.*Flag = true;
    else if (!Text.empty() && Text != "0")
      Reject(Key,
             createStringError("'" + Text + "' is neither true nor false"));
  }
  Options.FindsHazards = Tidy.isCheckEnabled("cuda-warp-race") ||
                         Tidy.isCheckEnabled("cuda-warp-lifetime");
  return Options;
}

std::vector<StringRef> allOptionKeys() {
  std::vector<StringRef> Keys{ShapesKey, InstantiationsKey, BudgetKey};
  llvm::append_range(Keys, llvm::make_first_range(FlagKeys));
  llvm::append_range(Keys, llvm::make_first_range(WrapperKeys));
  return Keys;
}

void storeOptions(const tidy::ClangTidyContext &Tidy,
                  tidy::ClangTidyOptions::OptionMap &Stored) {
  for (StringRef Key : allOptionKeys())
    Stored[Key] = configured(Tidy, Key);
  for (StringRef Key : llvm::make_first_range(FlagKeys))
    if (configured(Tidy, Key).empty())
      Stored[Key] = StringRef("false");
  StringRef Budget = configured(Tidy, BudgetKey);
  Stored[BudgetKey] =
      StringRef(Budget.empty() ? llvm::utostr(AnalysisOptions().StepBudget)
                               : Budget.str());
}

} // namespace cuda_warp
