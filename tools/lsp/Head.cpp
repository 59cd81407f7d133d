#include "tools/lsp/Head.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_warp::lsp {
namespace {

/// The names that \p Header includes before it does anything but guard itself.
std::vector<std::string> leadingIncludes(StringRef Header,
                                         const LangOptions &Language,
                                         llvm::vfs::FileSystem &Files) {
  auto Text = Files.getBufferForFile(Header);
  if (!Text)
    return {};
  std::vector<Directive> All =
      leadingDirectives((*Text)->getBuffer(), Language);
  bool IsGuarded = All.size() > 1 && All[0].Keyword == "ifndef" &&
                   All[1].Keyword == "define" && All[0].Word == All[1].Word;
  std::vector<std::string> Names;
  for (const Directive &Line : llvm::drop_begin(All, IsGuarded ? 2 : 0)) {
    if (Line.Keyword == "pragma" && Line.Word == "once")
      continue;
    std::string Name = includedName(Line.Rest, Header, Files);
    if (Line.Keyword != "include" ||
        !(Name.ends_with('"') || Name.ends_with('>')))
      break;
    Names.push_back(std::move(Name));
  }
  return Names;
}

} // namespace

Head chooseHead(StringRef MainFile, StringRef MainText,
                ArrayRef<Inclusion> Cuts, bool MayHoist,
                const LangOptions &Language, llvm::vfs::FileSystem &Files) {
  PreambleBounds Bounds = Lexer::ComputePreamble(MainText, Language);
  Head Chosen{MainFile.str(), MainText.take_front(Bounds.Size).str(),
              Bounds.Size, Bounds.PreambleEndsAtStartOfLine};
  for (const Inclusion &Cut : Cuts) {
    std::vector<Directive> Lines = leadingDirectives(Chosen.Text, Language);
    auto At = llvm::find_if(Lines, [&](const Directive &Line) {
      return Line.Keyword == "include" &&
             includedName(Line.Rest, MainFile, Files) == Cut.Name;
    });
    if (At == Lines.end())
      continue;
    Chosen.OwnSize = std::min<size_t>(Chosen.OwnSize, At->Offset);
    Chosen.EndsAtStartOfLine = true;
    Chosen.Text.resize(At->Offset);
    if (!MayHoist)
      continue;
    for (const std::string &Name : leadingIncludes(Cut.File, Language, Files)) {
      // Beside the main file, the name would find another header.
      if (includedName(Name, MainFile, Files) != Name)
        break;
      Chosen.Text += "#include " + Name + "\n";
    }
  }
  return Chosen;
}

} // namespace cuda_warp::lsp
