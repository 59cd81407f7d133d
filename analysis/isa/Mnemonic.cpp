#include "analysis/isa/Mnemonic.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {

Mnemonic::Mnemonic(StringRef Text) : Text(Text) {
  for (StringRef Word : split(Text, '.'))
    Words.push_back(Word.split("::").first);
  if (Words.empty())
    Words.emplace_back();
}

bool Mnemonic::has(StringRef Qualifier) const {
  return is_contained(drop_begin(Words), Qualifier);
}

StringRef Mnemonic::detailOf(StringRef Qualifier) const {
  for (StringRef Word : split(Text, '.'))
    if (auto [Name, Detail] = Word.split("::"); Name == Qualifier)
      return Detail;
  return "";
}

StringRef Mnemonic::oneOf(std::initializer_list<StringRef> Qualifiers) const {
  for (StringRef Qualifier : Qualifiers)
    if (has(Qualifier))
      return Qualifier;
  return "";
}

unsigned Mnemonic::match(StringRef Spelling) const {
  auto [Stem, Qualifiers] = Spelling.split(' ');
  unsigned Matched = 0;
  for (StringRef Word : split(Stem, '.')) {
    // `bar` is short for `barrier.aligned`.
    if (Matched == Words.size() ||
        (Words[Matched] != Word &&
         (Word != "bar" || Words[Matched] != "barrier")))
      return 0;
    ++Matched;
  }
  for (; !Qualifiers.empty();
       Qualifiers = Qualifiers.split(' ').second, ++Matched)
    if (!has(Qualifiers.split(' ').first))
      return 0;
  return Matched;
}

SmallVector<StringRef, 2> Mnemonic::types() const {
  SmallVector<StringRef, 2> Types;
  for (StringRef Word : drop_begin(Words))
    if (StringRef Size = Word.ltrim("bfsuet");
        Word == "pred" || (Size != Word && !Size.empty() && isDigit(Size[0])))
      Types.push_back(Word);
  return Types;
}

bool Mnemonic::isFunctionOfOperands() const {
  // The instructions that read the carry flag are not among these.
  static constexpr StringLiteral Opcodes[] = {
      "abs",          "add",   "and",  "bfe",   "bfi",      "bfind",
      "bmsk",         "brev",  "clz",  "cnot",  "copysign", "cos",
      "createpolicy", "cvt",   "cvta", "div",   "dp2a",     "dp4a",
      "ex2",          "fence", "ffs",  "fma",   "fns",      "getctarank",
      "isspacep",     "ld",    "ldu",  "lg2",   "lop3",     "mad",
      "mapa",         "max",   "min",  "mov",   "mul",      "mul24",
      "neg",          "not",   "or",   "popc",  "prmt",     "rcp",
      "rem",          "rsqrt", "sad",  "selp",  "set",      "setp",
      "shf",          "shl",   "shr",  "sin",   "slct",     "sqrt",
      "sub",          "szext", "tanh", "testp", "xor"};
  if (match("clusterlaunchcontrol.query_cancel"))
    return true;
  // A load that is ordered with other threads' stores can see any of them.
  return oneOf({"volatile", "acquire", "relaxed", "mmio", "local"}).empty() &&
         is_contained(Opcodes, opcode());
}

bool Mnemonic::mayWriteLocals() const {
  return opcode().empty() || opcode() == "call" ||
         (is_contained<StringRef>({"st", "atom", "red"}, opcode()) &&
          oneOf({"global", "shared", "param"}).empty());
}

bool registerVaries(StringRef Name) {
  return Name.starts_with("tid.") || Name.starts_with("lanemask_") ||
         is_contained<StringRef>({"laneid", "warpid", "smid", "clock",
                                  "clock_hi", "clock64", "globaltimer",
                                  "globaltimer_lo", "globaltimer_hi"},
                                 Name);
}

bool isUniformRegister(StringRef Name) {
  static constexpr StringLiteral Prefixes[] = {"ctaid.",
                                               "nctaid.",
                                               "clusterid.",
                                               "nclusterid.",
                                               "cluster_",
                                               "gridid",
                                               "nsmid",
                                               "nwarpid",
                                               "is_explicit_cluster",
                                               "dynamic_smem_size",
                                               "total_smem_size",
                                               "aggr_smem_size",
                                               "envreg"};
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

} // namespace cuda_warp
