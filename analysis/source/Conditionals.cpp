#include "analysis/source/Conditionals.h"
#include "analysis/isa/PtxExpression.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_warp {

static constexpr unsigned MaxMacroDepth = 8;

static bool isDevicePassMacro(StringRef Name) {
  return Name.starts_with("__CUDA_ARCH_") && Name != "__CUDA_ARCH_LIST__";
}

void PassConditionals::expand(ArrayRef<StringRef> Words, SourceLocation At,
                              unsigned Depth, HostCondition &Into) {
  bool AsksIfDefined = false;
  for (StringRef Word : Words) {
    if (Word == "defined") {
      AsksIfDefined = true;
      continue;
    }
    if (!isAsciiIdentifierStart(Word[0])) {
      Into.Text += (Word.rtrim("lL") + " ").str();
      continue;
    }
    const MacroInfo *Macro = nullptr;
    if (Facts.Macros && !isDevicePassMacro(Word))
      Macro = Facts.Macros
                  ->getMacroDefinitionAtLoc(
                      Facts.Macros->getIdentifierInfo(Word), At)
                  .getMacroInfo();
    bool IsRedefined =
        (Macro && cover(Macro->getDefinitionLoc())) || Redefined.contains(Word);
    Into.TestsPass |= IsRedefined || isDevicePassMacro(Word);
    Into.IsReadable &= !IsRedefined;
    if (std::exchange(AsksIfDefined, false) || !Macro) {
      Into.Text += Macro || Word == "true" ? "1 " : "0 ";
      continue;
    }
    Into.IsReadable &= Macro->isObjectLike() && Depth < MaxMacroDepth;
    SmallVector<StringRef> Body;
    for (const Token &Part : Macro->tokens())
      Body.emplace_back(Sources.getCharacterData(Part.getLocation()),
                        Part.getLength());
    if (Depth < MaxMacroDepth)
      expand(Body, At, Depth + 1, Into);
  }
}

/// \p Arm is where the text under the directive at \p At starts.
bool PassConditionals::differs(ArrayRef<StringRef> Condition, SourceLocation At,
                               SourceLocation Arm) {
  HostCondition OnHost;
  expand(Condition, At, 0, OnHost);
  if (!OnHost.TestsPass)
    return false;
  // PTX's constant expressions have the preprocessor's operators and widths.
  StringRef Text = OnHost.Text;
  std::optional<int64_t> Value =
      foldConstant(takeExpression(Text),
                   [](const auto &) { return std::optional<int64_t>(); });
  bool IsSkipped = llvm::any_of(Facts.SkippedRanges, [&](SourceRange Range) {
    return Range.getBegin() <= Arm && Arm < Range.getEnd();
  });
  return !OnHost.IsReadable || !Value || skipBlanks(Text) ||
         (*Value == 0) != IsSkipped;
}

/// Clang's scanner of directives drops an `#ifdef` that holds only code.
void PassConditionals::scan(FileID File, std::vector<Conditional> &Found) {
  struct Group {
    unsigned Begin;
    size_t FirstWord, FirstMacro;
    bool Differs = false;
  };
  SmallVector<Group> Open;
  std::vector<StringRef> Words, Macros;
  Lexer Raw(File, Sources.getBufferOrFake(File), Sources, Language);
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);) {
    SourceLocation Start = Next.getLocation(), End = Start;
    bool IsDirective = Next.is(tok::hash);
    size_t First = Words.size();
    do {
      if (IsDirective || (Next.is(tok::raw_identifier) && !Open.empty()))
        Words.emplace_back(Sources.getCharacterData(Next.getLocation()),
                           Next.getLength());
      End = Next.getEndLoc();
      Raw.LexFromRawLexer(Next);
    } while (!Next.isAtStartOfLine() && Next.isNot(tok::eof));
    if (!IsDirective || Words.size() < First + 2)
      continue;

    StringRef Name = Words[First + 1];
    SmallVector<StringRef> Rest(ArrayRef(Words).drop_front(First + 2));
    if ((Name == "define" || Name == "undef") && !Rest.empty())
      Macros.push_back(Rest[0]);
    if (Name.starts_with("if"))
      Open.push_back(
          {Sources.getFileOffset(Start), Words.size(), Macros.size()});
    if (Open.empty())
      continue;
    if (Name.starts_with("if") || Name.starts_with("elif")) {
      if (Name.ends_with("def"))
        Rest.insert(Rest.begin(),
                    {Name.ends_with("ndef") ? "!" : "+", "defined"});
      Open.back().Differs |= differs(Rest, Start, End.getLocWithOffset(1));
    } else if (Name == "endif") {
      Group Closed = Open.pop_back_val();
      if (!Closed.Differs)
        continue;
      Found.push_back({Closed.Begin, Sources.getFileOffset(End)});
      Found.back().Words.insert_range(
          ArrayRef(Words).drop_front(Closed.FirstWord));
      Redefined.insert_range(ArrayRef(Macros).drop_front(Closed.FirstMacro));
    }
  }
}

ArrayRef<Conditional> PassConditionals::in(FileID File) {
  auto [Entry, IsNew] = Files.try_emplace(File);
  if (IsNew && Sources.getFileEntryRefForID(File) &&
      !Sources.isInSystemHeader(Sources.getLocForStartOfFile(File)))
    scan(File, Entry->second);
  return Entry->second;
}

bool PassConditionals::cover(SourceLocation Loc) {
  if (Loc.isInvalid())
    return false;
  if (Loc.isMacroID())
    return isDevicePassMacro(
               Lexer::getImmediateMacroName(Loc, Sources, Language)) ||
           cover(Sources.getImmediateSpellingLoc(Loc)) ||
           cover(Sources.getImmediateExpansionRange(Loc).getBegin());
  auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  return llvm::any_of(in(File), [&](const Conditional &Group) {
    return Group.Begin <= Offset && Offset < Group.End;
  });
}

} // namespace cuda_warp
