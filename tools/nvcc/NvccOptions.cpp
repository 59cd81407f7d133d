#include "tools/nvcc/NvccOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_warp {

// The options of CUDA 13.0 as "long:short", or one name where both are alike.
// 'nvcc --help' leaves out the last five that take a value.
static constexpr StringLiteral Switches =
    "cuda cubin fatbin ptx optix-ir ltoir preprocess:E "
    "generate-dependencies:M generate-nonsystem-dependencies:MM "
    "generate-dependencies-with-compile:MD "
    "generate-nonsystem-dependencies-with-compile:MMD "
    "generate-dependency-targets:MP compile:c device-c:dc device-w:dw "
    "device-link:dlink link lib run objdir-as-tempdir:objtemp "
    "allow-unsupported-compiler use-local-env force-cl-env-setup profile:pg "
    "debug:g device-debug:G generate-line-info:lineinfo dlink-time-opt:dlto "
    "lto gen-opt-lto no-exceptions:noeh shared "
    "no-host-device-initializer-list:nohdinitlist "
    "no-host-device-move-forward:nohdmoveforward expt-relaxed-constexpr "
    "extended-lambda expt-extended-lambda m64 "
    "forward-unknown-to-host-compiler forward-unknown-to-host-linker "
    "forward-unknown-opts dont-use-profile:noprof dryrun verbose:v "
    "fdevice-syntax-only keep save-temps clean-targets:clean no-align-double "
    "no-device-link:nodlink use_fast_math extra-device-vectorization "
    "disable-warnings:w keep-device-functions source-in-ptx:src-in-ptx "
    "restrict Wreorder Wdefault-stream-launch Wmissing-launch-bounds "
    "Wext-lambda-captures-this Wno-deprecated-declarations "
    "Wno-deprecated-gpu-targets resource-usage:res-usage "
    "extensible-whole-program:ewp no-compress qpp-config "
    "compile-as-tools-patch:astoolspatch list-gpu-code:code-ls "
    "list-gpu-arch:arch-ls display-error-number:err-no "
    "no-display-error-number:no-err-no augment-host-linker-script:aug-hls "
    "relocatable-link:r relocatable-ptx:reloc-ptx jobserver help:h version:V ";
static constexpr StringLiteral OptionsWithValue =
    "dependency-output:MF output-file:o pre-include:include library:l "
    "define-macro:D undefine-macro:U include-path:I system-include:isystem "
    "library-path:L output-directory:odir compiler-bindir:ccbin "
    "archiver-binary:arbin cudart cudadevrt libdevice-directory:ldir "
    "target-directory:target-dir optimization-info:opt-info optimize:O "
    "Ofast-compile:Ofc dopt ftemplate-backtrace-limit ftemplate-depth x std "
    "machine:m compiler-options:Xcompiler linker-options:Xlinker "
    "archive-options:Xarchive ptxas-options:Xptxas nvlink-options:Xnvlink "
    "static-global-template-stub device-entity-has-hidden-visibility "
    "threads:t split-compile split-compile-extended fdevice-time-trace "
    "keep-dir time run-args input-drive-prefix:idp "
    "dependency-drive-prefix:ddp drive-prefix:dp dependency-target-name:MT "
    "gpu-architecture:arch gpu-code:code generate-code:gencode "
    "relocatable-device-code:rdc entries:e maxrregcount ftz prec-div "
    "prec-sqrt fmad default-stream Werror diag-error diag-suppress diag-warn "
    "host-linker-script:hls brief-diagnostics:brief-diag "
    "jump-table-density:jtd device-stack-protector compress-mode frandom-seed "
    "sanitize options-file:optf cudafe-options:Xcudafe fatbin-options:Xfatbin "
    "cicc-options:Xcicc nvdisasm-options:Xnvdisasm nvasm-options:Xnvasm ";

namespace {
struct Spelling {
  StringRef Name;
  bool TakesValue;
};
} // namespace

static const Spelling *lookUp(StringRef Word) {
  static const StringMap<Spelling> Table = [] {
    StringMap<Spelling> Table;
    auto Add = [&](StringRef Entries, bool TakesValue) {
      for (StringRef Entry : split(Entries.trim(), ' ')) {
        auto [Long, Short] = Entry.split(':');
        Table[("--" + Long).str()] = {Long, TakesValue};
        Table[("-" + (Short.empty() ? Long : Short)).str()] = {Long,
                                                               TakesValue};
      }
    };
    Add(Switches, false);
    Add(OptionsWithValue, true);
    return Table;
  }();
  auto Found = Table.find(Word);
  return Found == Table.end() ? nullptr : &Found->second;
}

/// Clang has -Werror and -O too, and gives them no value.
static bool isClangSwitch(ArrayRef<const char *> Words) {
  StringRef Word = Words[0], Next = Words.size() > 1 ? Words[1] : "-";
  return (Word == "-Werror" || Word == "-O") &&
         (Next.starts_with("-") || Next.contains('.'));
}

std::optional<NvccOption> matchNvccOption(ArrayRef<const char *> Words) {
  StringRef Word = Words[0];
  if (isClangSwitch(Words))
    return std::nullopt;
  if (const Spelling *Whole = lookUp(Word)) {
    if (!Whole->TakesValue)
      return NvccOption{Whole->Name};
    return NvccOption{Whole->Name, Words.size() > 1 ? Words[1] : "", 2};
  }
  auto [Head, Value] = Word.split('=');
  if (const Spelling *Named = lookUp(Head); Named && Named->TakesValue)
    return NvccOption{Named->Name, Value};
  // A one-letter option may touch its value.
  if (Word.size() > 2 && Word[0] == '-' &&
      (StringRef("DUILlO").contains(Word[1]) ||
       (Word[1] == 't' && isDigit(Word[2]))))
    return NvccOption{lookUp(Word.take_front(2))->Name, Word.drop_front(2)};
  return std::nullopt;
}

std::vector<std::string> splitNvccList(StringRef Value) {
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  for (size_t I = 0; I < Value.size(); ++I) {
    if (Value.substr(I).starts_with("\\,") ||
        Value.substr(I).starts_with("\\\"")) {
      Items.back() += Value[++I];
    } else if (Value[I] == ',' && !InQuotes) {
      Items.emplace_back();
    } else {
      InQuotes ^= Value[I] == '"';
      Items.back() += Value[I];
    }
  }
  std::erase(Items, "");
  return Items;
}

} // namespace cuda_warp
