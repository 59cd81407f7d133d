#include "tools/nvcc/Architecture.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {

std::string Architecture::str() const {
  static constexpr const char *Suffixes[] = {"", "f", "a"};
  return "sm_" + utostr(Number) + Suffixes[Suffix];
}

static bool clangKnows(Architecture Target) {
  return clang::StringToOffloadArch(Target.str()) !=
         clang::OffloadArch::UNKNOWN;
}

Expected<Architecture> parseArchitecture(StringRef Name) {
  StringRef Rest = Name;
  Architecture Target;
  if (Rest.consume_back("a"))
    Target.Suffix = Architecture::Specific;
  else if (Rest.consume_back("f"))
    Target.Suffix = Architecture::Family;
  bool HasPrefix = Rest.consume_front("sm_") ||
                   Rest.consume_front("compute_") || Rest.consume_front("lto_");
  if (!HasPrefix || Rest.getAsInteger(10, Target.Number))
    return createStringError("'" + Name +
                             "' is not a GPU architecture such as sm_90a");
  // Clang has no family targets, but each has a specific twin.
  if (!clangKnows({Target.Number, Target.Suffix == Architecture::Plain
                                      ? Architecture::Plain
                                      : Architecture::Specific}))
    return createStringError("unsupported GPU architecture '" + Name + "'");
  return Target;
}

Architecture defaultArchitecture(unsigned CudaVersion) {
  return {CudaVersion >= 13000 ? 75u : 52u};
}

std::vector<Architecture> allArchitectures(unsigned CudaVersion,
                                           bool MajorOnly) {
  struct Support {
    unsigned Number, Since, Until = ~0u;
  };
  static constexpr Support Table[] = {{50, 0, 13000},
                                      {52, 0, 13000},
                                      {53, 0, 13000},
                                      {60, 0, 13000},
                                      {61, 0, 13000},
                                      {62, 0, 13000},
                                      {70, 0, 13000},
                                      {72, 0, 13000},
                                      {75, 0},
                                      {80, 0},
                                      {86, 0},
                                      {87, 0},
                                      {88, 13000},
                                      {89, 11080},
                                      {90, 11080},
                                      {100, 12080},
                                      {101, 12080, 13000},
                                      {103, 12090},
                                      {110, 13000},
                                      {120, 12080},
                                      {121, 12090}};
  std::vector<Architecture> All;
  for (const Support &Row : Table)
    if (Row.Since <= CudaVersion && CudaVersion < Row.Until &&
        (!MajorOnly || All.empty() || Row.Number % 10 == 0))
      All.push_back({Row.Number});
  return All;
}

std::vector<std::string> clangFlagsFor(Architecture Target) {
  Architecture ForClang = Target;
  if (Target.Suffix == Architecture::Family)
    ForClang.Suffix = Architecture::Plain;
  std::vector<std::string> Flags{"--cuda-gpu-arch=" + ForClang.str()};
  std::string Value = Target.macroValue();
  if (Target.Suffix != Architecture::Plain)
    Flags.push_back("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Value);
  if (Target.Suffix == Architecture::Specific)
    Flags.push_back("-D__CUDA_ARCH_SPECIFIC__=" + Value);
  return Flags;
}

} // namespace cuda_warp
