#include "tools/project/Draft.h"
#include "tools/project/Directives.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
namespace scan = clang::dependency_directives_scan;

namespace cuda_warp {

/// \p Rest, such that its macros end with it.
static std::optional<std::string> enclose(StringRef Rest) {
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Lines;
  if (clang::scanSourceForDependencyDirectives(Rest, Tokens, Lines))
    return std::nullopt;
  SetVector<StringRef> Macros;
  for (const scan::Directive &Line : Lines) {
    if (is_contained({scan::pp_include, scan::pp_include_next, scan::pp_import,
                      scan::pp_pragma_push_macro, scan::pp_pragma_pop_macro},
                     Line.Kind))
      return std::nullopt;
    if (is_contained({scan::pp_define, scan::pp_undef}, Line.Kind) &&
        Line.Tokens.size() > 2)
      Macros.insert(Rest.substr(Line.Tokens[2].Offset, Line.Tokens[2].Length));
  }
  auto ForEach = [&](StringRef Pragma) {
    std::string Text = "\n";
    for (StringRef Name : Macros)
      Text += formatv("#pragma {0}(\"{1}\")\n", Pragma, Name);
    return Text;
  };
  return ForEach("push_macro") + Rest.str() + ForEach("pop_macro");
}

std::optional<Head> draftedHeadOf(StringRef File, vfs::FileSystem &Files) {
  auto Main = Files.getBufferForFile(File);
  StringRef Text = Main ? (*Main)->getBuffer() : "";
  unsigned Size = 0;
  int Depth = 0;
  bool HasIncluded = false;
  for (const Directive &Line : precompilableDirectives(Text)) {
    HasIncluded |= Line.Keyword == "include";
    Depth += Line.Keyword.starts_with("if") - (Line.Keyword == "endif");
    if (!Depth && std::exchange(HasIncluded, false))
      Size = Line.End;
  }
  std::optional<std::string> Draft = enclose(Text.drop_front(Size));
  if (!Size || !Draft)
    return std::nullopt;
  return Head{File.str(), Text.take_front(Size).str(), Size,
              /*EndsAtStartOfLine=*/false, std::move(*Draft)};
}

bool DraftAdvisor::takesDraft(const Head &Top) {
  StringRef Text = Top.Text;
  IsOnTrial = std::exchange(IsNew, false)
                  ? Text.contains("cutlass/gemm/") ||
                        Text.contains("cutlass/conv/") || Text.contains("cute/")
                  : Last && Last == BeforeLast && Last != Hopeless;
  if (IsOnTrial)
    Last = 0;
  return IsOnTrial;
}

void DraftAdvisor::note(uint64_t Kernels) {
  if (std::exchange(IsOnTrial, false))
    Hopeless = Kernels;
  BeforeLast = std::exchange(Last, Kernels);
}

} // namespace cuda_warp
