#include "tools/lsp/Head.h"
#include "tools/nvcc/Translate.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_warp::lsp {
namespace {

struct Directive {
  size_t Offset = 0;
  StringRef Keyword;
  /// The first token after the keyword, and all the text from there on.
  StringRef Word, Rest;
};

/// Those that stand before the first token of code.
std::vector<Directive> leadingDirectives(StringRef Text,
                                         const LangOptions &Language) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  std::vector<Directive> Found;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    size_t Offset = Raw.getCurrentBufferOffset() - Next.getLength();
    StringRef Spelling = Text.substr(Offset, Next.getLength());
    if (Next.isAtStartOfLine() || Found.empty()) {
      if (Next.isNot(tok::hash))
        break;
      Found.push_back({Offset});
    } else if (Found.back().Keyword.empty()) {
      Found.back().Keyword = Spelling;
    } else if (Found.back().Word.empty()) {
      Found.back().Word = Spelling;
      Found.back().Rest = Text.substr(Offset);
    }
  }
  return Found;
}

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

std::string includedName(StringRef Text, StringRef Includer,
                         llvm::vfs::FileSystem &Files) {
  StringRef Name = Text.take_front(Text.find_first_of("\r\n"));
  if (Name.starts_with("<"))
    return Name.take_front(Name.find('>') + 1).str();
  if (!Name.starts_with("\""))
    return Name.str();
  Name = Name.drop_front().split('"').first;
  std::string Beside =
      absolutePath(Name, llvm::sys::path::parent_path(Includer));
  return '"' + (Files.exists(Beside) ? Beside : Name.str()) + '"';
}

Head chooseHead(StringRef MainFile, StringRef MainText,
                ArrayRef<Inclusion> Cuts, bool MayHoist,
                const LangOptions &Language, llvm::vfs::FileSystem &Files) {
  PreambleBounds Bounds = Lexer::ComputePreamble(MainText, Language);
  Head Chosen{MainText.take_front(Bounds.Size).str(), Bounds.Size,
              Bounds.PreambleEndsAtStartOfLine};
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
