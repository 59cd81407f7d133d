#include "checks/Instantiations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_warp {

static Error readSetting(StringRef Word, ConfiguredKernel &Into) {
  static const Regex Key("^[[:alpha:]_][[:alnum:]_.]*$"),
      Number("^-?[[:alnum:]_]+([+*][[:alnum:]_]+)*$");
  auto [Name, Value] = Word.split('=');
  std::string Text = Value.str();
  bool IsShape = is_contained({"block", "cluster", "grid"}, Name);
  if (IsShape && Value.find_first_not_of("0123456789x") == StringRef::npos)
    replace(Text, 'x', ',');
  if (!Key.match(Name) || count(Text, ',') > (IsShape ? 2 : 0) ||
      !all_of(split(Text, ','),
              [](StringRef Part) { return Number.match(Part); }))
    return createStringError("'" + Word +
                             "' is not a setting such as block=32x4, "
                             "cluster=kBlocks or n=4096");
  Into.Settings.emplace_back(Name, Text);
  return Error::success();
}

Expected<std::vector<ConfiguredKernel>> parseInstantiations(StringRef Text) {
  static const Regex Name("^[[:alnum:]_:*]+( *<[^{}#]*>)?$");
  SmallVector<StringRef> Entries;
  SplitString(Text, Entries, ";\r\n");
  std::vector<ConfiguredKernel> Kernels;
  for (StringRef Entry : Entries) {
    Entry = Entry.trim();
    if (Entry.empty())
      continue;
    StringRef Kernel = Entry.contains('<')
                           ? Entry.take_front(Entry.rfind('>') + 1)
                           : getToken(Entry).first;
    if (!Name.match(Kernel))
      return createStringError("'" + Entry +
                               "' does not start with a kernel such as "
                               "gemm<128, float>");
    SmallVector<StringRef> Words;
    SplitString(Entry.substr(Kernel.size()), Words);
    Kernels.push_back({Kernel.str()});
    for (StringRef Word : Words)
      if (Error Bad = readSetting(Word, Kernels.back()))
        return Bad;
  }
  return Kernels;
}

} // namespace cuda_warp
