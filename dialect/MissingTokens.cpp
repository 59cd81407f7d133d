// Tokens are added between the preprocessor and the parser. That leaves every
// source position as it is, and works inside macros.

#include "analysis/source/DialectMarks.h"
#include "dialect/Parts.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_warp {

std::vector<Token> tokensOf(StringRef Text, SourceLocation Loc,
                            Preprocessor &PP) {
  std::string Terminated = Text.str();
  const char *Begin = Terminated.c_str();
  Lexer Raw(SourceLocation(), PP.getLangOpts(), Begin, Begin,
            Begin + Terminated.size());
  std::vector<Token> Tokens;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    PP.CreateString(
        {Raw.getBufferLocation() - Next.getLength(), Next.getLength()}, Next,
        Loc, Loc);
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Tokens.push_back(Next);
  }
  return Tokens;
}

namespace {

/// Turns an array's initialiser into the argument of an unknown attribute,
/// which clang skips.
class DroppedInitializer {
public:
  void startInLength(const Token &First) {
    Within = Lengths;
    Depth = 1 + First.is(tok::l_square);
  }

  StringRef textBefore(const Token &Next) {
    if (Within == Nothing)
      return "";
    int Outer = Depth;
    Depth += Next.isOneOf(tok::l_square, tok::l_brace) -
             Next.isOneOf(tok::r_square, tok::r_brace);
    if (Outer)
      return "";
    if (Within == Lengths && Next.isOneOf(tok::equal, tok::l_brace)) {
      Within = Initializer;
      return "[[__cuda_warp_dropped(";
    }
    if (Within == Initializer ? !Next.isOneOf(tok::comma, tok::semi)
                              : Next.is(tok::l_square))
      return "";
    return std::exchange(Within, Nothing) == Initializer ? ")]]" : "";
  }

private:
  enum { Nothing, Lengths, Initializer } Within = Nothing;
  /// How many brackets and braces are open.
  int Depth = 0;
};

/// Follows the text between a launch's chevrons. Nvcc takes `<< <` and `>> >`
/// for them, and a braced list for an argument.
class LaunchConfiguration {
public:
  /// The chevron that \p Next and the token after it stand for, or nothing.
  StringRef splitChevronAt(const Token &Next, const Preprocessor &PP) const {
    auto After = [&](const Token &One) {
      const SourceManager &Sources = PP.getSourceManager();
      return Lexer::findNextToken(Sources.getSpellingLoc(One.getLocation()),
                                  Sources, PP.getLangOpts())
          .value_or(One);
    };
    if (Next.is(tok::lessless) && Previous != tok::kw_operator &&
        After(Next).is(tok::less))
      return "<<<";
    if (Next.is(tok::greatergreater) && Depth == 0 &&
        After(Next).is(tok::greater) && After(After(Next)).is(tok::l_paren))
      return ">>>";
    return "";
  }

  /// Gives the type that \p Next lacks, if it opens a braced argument.
  StringRef follow(const Token &Next) {
    static constexpr StringRef Types[] = {"dim3", "dim3", "size_t",
                                          "cudaStream_t"};
    tok::TokenKind Before = std::exchange(Previous, Next.getKind());
    if (Next.is(tok::lesslessless) && Before != tok::kw_operator) {
      Depth = Argument = 0;
      return "";
    }
    if (!Depth)
      return "";
    int Outer = *Depth;
    *Depth += Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
              Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Outer)
      return "";
    if (Next.isOneOf(tok::greatergreatergreater, tok::semi))
      Depth.reset();
    Argument += Next.is(tok::comma);
    return Next.is(tok::l_brace) && Argument < std::size(Types) &&
                   (Before == tok::comma || Before == tok::lesslessless)
               ? Types[Argument]
               : "";
  }

private:
  tok::TokenKind Previous = tok::unknown;
  /// How many brackets are open, while between the chevrons.
  std::optional<int> Depth;
  unsigned Argument = 0;
};

class TokenSupplier {
public:
  TokenSupplier(CompilerInstance &Compiler, const Repairs *Learned,
                std::vector<std::string> Instantiations)
      : Compiler(Compiler), PP(Compiler.getPreprocessor()),
        Instantiations(std::move(Instantiations)) {
    if (Learned)
      for (const DialectRepair &Missing : Learned->Known)
        RepairsByOffset[Missing.Offset].push_back(Missing);
  }

  void operator()(const Token &Seen) {
    // The watcher is handed the very token that the parser is about to get.
    auto &Next = const_cast<Token &>(Seen);
    if (IsSwallowing)
      return;
    followDeclarator(Next);
    if (StringRef Whole = Launch.splitChevronAt(Next, PP); !Whole.empty()) {
      replace(Next, tokensOf(Whole, Next.getLocation(), PP)[0]);
      swallowToken();
    }
    StringRef MissingType = Launch.follow(Next);
    if (AsmDepth == 1 && Next.is(tok::string_literal) &&
        PP.getSpelling(Next) == "\"C\"")
      replace(Next, tokensOf(("\"" + PastedTextConstraint + "\"").str(),
                             Next.getLocation(), PP)[0]);
    if (StringRef Wrapper = Dropped.textBefore(Next); !Wrapper.empty())
      insertBefore(Next, Wrapper);
    else if (!MissingType.empty())
      insertBefore(Next, MissingType);
    else if (lacksAsmComma(Next))
      insertBefore(Next, ",");
    else if (std::optional<DialectRepair::Action> Needed = repairAt(Next))
      apply(*Needed, Next);
    else if (!Instantiations.empty() && endsUnit(Next))
      insertBefore(
          Next,
          instantiatingTokens(Compiler, std::exchange(Instantiations, {})),
          /*ExpandsMacros=*/true);
  }

private:
  /// Whether \p Next starts the second operand of `"r"(a) "r"(b)`.
  bool lacksAsmComma(const Token &Next) {
    bool FollowsOperand = std::exchange(OperandJustEnded, false);
    if (Next.is(tok::kw_asm))
      AsmDepth = 0;
    else if (AsmDepth && Next.is(tok::l_paren))
      ++*AsmDepth;
    else if (AsmDepth && Next.is(tok::r_paren) && --*AsmDepth <= 0)
      AsmDepth.reset();
    else if (AsmDepth && Next.is(tok::r_paren))
      OperandJustEnded = *AsmDepth == 1;
    return FollowsOperand && Next.is(tok::string_literal);
  }

  bool endsUnit(const Token &Next) const {
    return Next.is(tok::eof) && !PP.getCurrentFileLexer();
  }

  std::optional<DialectRepair::Action> repairAt(const Token &Next) const {
    if (RepairsByOffset.empty() || Next.isAnnotation())
      return std::nullopt;
    const SourceManager &Sources = PP.getSourceManager();
    SourceLocation Spelled = Sources.getSpellingLoc(Next.getLocation());
    auto Found = RepairsByOffset.find(Sources.getFileOffset(Spelled));
    if (Found != RepairsByOffset.end())
      for (const DialectRepair &Missing : Found->second)
        if (Missing.File == Sources.getFilename(Spelled))
          return Missing.Needed;
    return std::nullopt;
  }

  void apply(DialectRepair::Action Needed, Token &Next) {
    switch (Needed) {
    case DialectRepair::AddTypename:
      return insertBefore(Next, "typename");
    case DialectRepair::AddTemplate:
      return insertBefore(Next, "template");
    case DialectRepair::PreferDeclaredOperator:
      // See the end of prelude.cuh.
      return insertBefore(Next, PP.getSpelling(Next) + " __cuda_warp_between");
    case DialectRepair::MakeHostDevice:
      if (Declarator == Outside && Compiler.hasSema()) {
        Compiler.getSema().CUDA().PushForceHostDevice();
        Declarator = Inside;
      }
      return;
    case DialectRepair::DropInitializer:
      return Dropped.startInLength(Next);
    case DialectRepair::AllowPointerNarrowing:
      return;
    }
  }

  /// A function has been declared once the parser asks for the token after its
  /// ';' or its '{'.
  void followDeclarator(const Token &Next) {
    if (Declarator == AtEnd) {
      Compiler.getSema().CUDA().PopForceHostDevice();
      Declarator = Outside;
    } else if (Declarator == Inside && Next.isOneOf(tok::semi, tok::l_brace)) {
      Declarator = AtEnd;
    }
  }

  void replace(Token &Next, const Token &New) {
    // A tentative parse has already stored the token, to replay it.
    if (PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Next))
      PP.ReplacePreviousCachedToken(New);
    Next = New;
  }

  void swallowToken() {
    llvm::SaveAndRestore Unwatched(IsSwallowing, true);
    Token Gone;
    PP.Lex(Gone);
    if (PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Gone))
      PP.ReplacePreviousCachedToken({});
  }

  void insertBefore(Token &Next, StringRef Text) {
    insertBefore(Next, tokensOf(Text, Next.getLocation(), PP),
                 /*ExpandsMacros=*/false);
  }

  void insertBefore(Token &Next, std::vector<Token> Added, bool ExpandsMacros) {
    if (Added.empty())
      return;
    Added.push_back(Next);
    auto Delayed = std::make_unique<Token[]>(Added.size() - 1);
    llvm::copy(llvm::drop_begin(Added), Delayed.get());
    replace(Next, Added[0]);
    PP.EnterTokenStream(std::move(Delayed), Added.size() - 1, !ExpandsMacros,
                        /*IsReinject=*/!ExpandsMacros);
  }

  CompilerInstance &Compiler;
  Preprocessor &PP;
  std::vector<std::string> Instantiations;
  llvm::DenseMap<unsigned, std::vector<DialectRepair>> RepairsByOffset;
  /// How many parentheses are open, while in an asm statement.
  std::optional<int> AsmDepth;
  bool OperandJustEnded = false;
  DroppedInitializer Dropped;
  LaunchConfiguration Launch;
  bool IsSwallowing = false;
  /// Of a function that is being made __host__ __device__.
  enum { Outside, Inside, AtEnd } Declarator = Outside;
};

} // namespace

void supplyMissingTokens(CompilerInstance &Compiler, const Repairs *Learned,
                         std::vector<std::string> Instantiations) {
  Compiler.getPreprocessor().setTokenWatcher(
      TokenSupplier(Compiler, Learned, std::move(Instantiations)));
}

} // namespace cuda_warp
