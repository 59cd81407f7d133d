#include "tools/lsp/Hovers.h"
#include "checks/Wording.h"
#include "tools/lsp/Paths.h"
#include "tools/unit/Picture.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_warp::lsp {
namespace {

/// Keeps a name or a reason from being read as Markdown.
std::string asCode(StringRef Text) {
  std::string Span = Text.str();
  std::ranges::replace_if(
      Span, [](char C) { return C == '`' || C == '\n' || C == '\r'; }, ' ');
  return "`" + Span + "`";
}

std::string picture(BlockShape Shape, const ThreadSet &Threads) {
  return "\n\n```text\n" + drawThreads(Shape, Threads) + "```";
}

class HoverList {
public:
  HoverList(const ASTContext &Context, ArrayRef<std::string> Files)
      : Sources(Context.getSourceManager()), Language(Context.getLangOpts()),
        Files(Files) {}

  /// Code from a macro's body hovers on the macro's use.
  void add(SourceRange Tokens, llvm::function_ref<std::string()> Describe) {
    if (Tokens.isInvalid())
      return;
    CharSourceRange Text = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(Tokens), Sources, Language);
    if (Text.isInvalid())
      Text = Lexer::getAsCharRange(Sources.getExpansionRange(Tokens), Sources,
                                   Language);
    const std::string *File = wantedFileAt(Text.getBegin());
    if (!File || wantedFileAt(Text.getEnd()) != File)
      return;
    unsigned Begin = Sources.getFileOffset(Text.getBegin());
    Hovers.push_back(
        {{*File, Begin, Sources.getFileOffset(Text.getEnd()) - Begin},
         Describe()});
  }

  /// From \p Start to the end of the first parentheses or of the statement.
  SourceRange operationAt(SourceLocation Start) {
    SourceLocation Last = Start;
    for (int Depth = 0; wantedFileAt(Start);) {
      std::optional<Token> Next = Lexer::findNextToken(Last, Sources, Language);
      if (!Next || Next->isOneOf(tok::semi, tok::r_brace, tok::eof) ||
          (Next->is(tok::r_paren) && Depth == 0))
        break;
      Last = Next->getLocation();
      Depth += Next->is(tok::l_paren);
      if (Next->is(tok::r_paren) && --Depth == 0)
        break;
    }
    return {Start, Last};
  }

  std::vector<Hover> Hovers;

private:
  const std::string *wantedFileAt(SourceLocation Loc) {
    if (Loc.isInvalid() || Loc.isMacroID())
      return nullptr;
    auto [Known, IsNew] = Wanted.try_emplace(Sources.getFileID(Loc));
    if (IsNew) {
      const std::string *Found =
          llvm::find(Files, canonicalPath(pathOf(Known->first, Sources)));
      Known->second = Found == Files.end() ? nullptr : Found;
    }
    return Known->second;
  }

  const SourceManager &Sources;
  const LangOptions &Language;
  ArrayRef<std::string> Files;
  llvm::DenseMap<FileID, const std::string *> Wanted;
};

} // namespace

std::vector<Hover> hoversOf(const Report &Analysed, const ASTContext &Context,
                            ArrayRef<std::string> Files) {
  HoverList List(Context, Files);
  for (const GuardRecord &Guard : Analysed.Guards)
    List.add(Guard.Range, [&] {
      return describe(Guard) + picture(Guard.Shape, Guard.Threads);
    });
  for (const Site &Reached : Analysed.Sites) {
    auto Describe = [&] {
      return describe(Reached, asCode) +
             (Reached.Shape ? picture(*Reached.Shape, Reached.Threads) : "");
    };
    for (SourceRange Call : Reached.Calls)
      List.add(Call, Describe);
    List.add(List.operationAt(Reached.OperationLoc), Describe);
  }
  return std::move(List.Hovers);
}

} // namespace cuda_warp::lsp
