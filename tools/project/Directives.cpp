#include "tools/project/Directives.h"
#include "tools/nvcc/Translate.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_warp {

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
    Found.back().End = Raw.getCurrentBufferOffset();
  }
  return Found;
}

std::vector<Directive> precompilableDirectives(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.LineComment = true;
  std::vector<Directive> Lines = leadingDirectives(Text, Language);
  // The analysis reads such a conditional again, from the main file.
  Lines.erase(
      llvm::find_if(
          Lines,
          [&](const Directive &Line) {
            return Text.slice(Line.Offset, Line.End).contains("__CUDA_ARCH");
          }),
      Lines.end());
  return Lines;
}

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

} // namespace cuda_warp
