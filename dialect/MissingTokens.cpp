// Tokens are added between the preprocessor and the parser. That leaves every
// source position as it is, and works inside macros.

#include "dialect/Parts.h"

using namespace clang;

namespace cuda_warp {
namespace {

class TokenSupplier {
public:
  TokenSupplier(Preprocessor &PP, const Repairs *Learned) : PP(PP) {
    if (Learned)
      for (const DialectRepair &Missing : Learned->Known)
        if (Missing.Needed != DialectRepair::AllowPointerNarrowing)
          KeywordsByOffset[Missing.Offset].push_back(Missing);
  }

  void operator()(const Token &Seen) {
    // The watcher is handed the very token that the parser is about to get.
    auto &Next = const_cast<Token &>(Seen);
    if (lacksAsmComma(Next))
      insertBefore(Next, tok::comma, ",");
    else if (std::optional<tok::TokenKind> Keyword = keywordBefore(Next))
      insertBefore(Next, *Keyword, tok::getKeywordSpelling(*Keyword));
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

  std::optional<tok::TokenKind> keywordBefore(const Token &Next) const {
    if (KeywordsByOffset.empty() || Next.isAnnotation())
      return std::nullopt;
    const SourceManager &Sources = PP.getSourceManager();
    SourceLocation Spelled = Sources.getSpellingLoc(Next.getLocation());
    auto Found = KeywordsByOffset.find(Sources.getFileOffset(Spelled));
    if (Found != KeywordsByOffset.end())
      for (const DialectRepair &Missing : Found->second)
        if (Missing.File == Sources.getFilename(Spelled))
          return Missing.Needed == DialectRepair::AddTypename
                     ? tok::kw_typename
                     : tok::kw_template;
    return std::nullopt;
  }

  void insertBefore(Token &Next, tok::TokenKind Kind, StringRef Text) {
    Token Added;
    Added.startToken();
    PP.CreateString(Text, Added, Next.getLocation(), Next.getLocation());
    Added.setKind(Kind);
    if (tok::getKeywordSpelling(Kind))
      Added.setIdentifierInfo(PP.getIdentifierInfo(Text));
    auto Delayed = std::make_unique<Token[]>(1);
    Delayed[0] = Next;
    // A tentative parse has already stored the token, to replay it.
    if (PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Next))
      PP.ReplacePreviousCachedToken(Added);
    Next = Added;
    PP.EnterTokenStream(std::move(Delayed), 1, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/true);
  }

  Preprocessor &PP;
  llvm::DenseMap<unsigned, std::vector<DialectRepair>> KeywordsByOffset;
  /// How many parentheses are open, while in an asm statement.
  std::optional<int> AsmDepth;
  bool OperandJustEnded = false;
};

} // namespace

void supplyMissingTokens(Preprocessor &PP, const Repairs *Learned) {
  PP.setTokenWatcher(TokenSupplier(PP, Learned));
}

} // namespace cuda_warp
