#include "tools/unit/LibraryBodies.h"
#include "analysis/source/UserCode.h"
#include "tools/unit/Image.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_warp {

/// Above the flags of a Token.
static constexpr uint16_t HasIdentifier = 1 << 15;

LibraryBodies::LibraryBodies(CompilerInstance &Compiler,
                             const std::set<BodyPlace> &Eager,
                             StringRef Precompiled)
    : Compiler(Compiler), Eager(Eager) {
  if (Precompiled.empty())
    return;
  const auto *Count = reinterpret_cast<const Word *>(Precompiled.data());
  LoadedBodies = {reinterpret_cast<const Body *>(Count + 1), *Count};
  LoadedTokens = reinterpret_cast<const PackedToken *>(LoadedBodies.end());
}

ArrayRef<LibraryBodies::Body> LibraryBodies::sortedBodies() {
  if (!std::exchange(IsSorted, true))
    llvm::sort(Bodies, [](const Body &Left, const Body &Right) {
      return Left.Loc < Right.Loc;
    });
  return Bodies;
}

std::string LibraryBodies::save() {
  Word Count(Bodies.size());
  auto BytesOf = [](auto Items) {
    return StringRef(reinterpret_cast<const char *>(Items.data()),
                     Items.size() * sizeof Items[0]);
  };
  return (BytesOf(ArrayRef(Count)) + BytesOf(sortedBodies()) +
          BytesOf(ArrayRef(Tokens)))
      .str();
}

bool LibraryBodies::isLibrary(const Decl *D) {
  const NamespaceDecl *Outermost = dyn_cast<NamespaceDecl>(D);
  for (const DeclContext *Scope = D->getLexicalDeclContext(); Scope;
       Scope = Scope->getLexicalParent())
    if (isa<NamespaceDecl>(Scope))
      Outermost = cast<NamespaceDecl>(Scope);
  if (!Outermost)
    return isInSystemHeader(D);
  auto [Entry, IsNew] = LibraryScopes.try_emplace(Outermost);
  return IsNew ? Entry->second = !isUserCode(Outermost) : Entry->second;
}

BodyPlace LibraryBodies::placeOf(const FunctionDecl *Function) const {
  const SourceManager &Sources = Compiler.getSourceManager();
  SourceLocation Loc = Sources.getExpansionLoc(Function->getLocation());
  return {Sources.getFilename(Loc).str(), Sources.getFileOffset(Loc)};
}

/// Looks ahead to the end of the body. Fails at a pragma, whose token points
/// into the preprocessor's memory.
bool LibraryBodies::record(const Token &First) {
  Preprocessor &PP = Compiler.getPreprocessor();
  Token Next = First;
  for (unsigned Ahead = 0, Depth = 0;; Next = PP.LookAhead(Ahead++)) {
    if (Next.isAnnotation() || Next.is(tok::eof))
      return false;
    PackedToken &Packed = Tokens.emplace_back();
    Packed.Loc = Next.getLocation().getRawEncoding();
    Packed.Length = Next.getLength();
    Packed.Kind = Next.getKind();
    Packed.Flags =
        Next.getFlags() | (Next.getIdentifierInfo() ? HasIdentifier : 0);
    Depth += Next.isOneOf(tok::l_brace, tok::l_paren);
    Depth -= Next.isOneOf(tok::r_brace, tok::r_paren);
    // A constructor's initialisers may have braces of their own.
    if (!Depth && Next.is(tok::r_brace) &&
        (First.is(tok::l_brace) ||
         !PP.LookAhead(Ahead).isOneOf(tok::l_brace, tok::comma, tok::ellipsis)))
      return true;
  }
}

/// Whether it is written in another function, whose scope would be gone.
static bool isLocal(const FunctionDecl *Function) {
  const DeclContext *Scope = Function->getLexicalParent();
  while (Scope->isRecord())
    Scope = Scope->getLexicalParent();
  return Scope->isFunctionOrMethod();
}

bool LibraryBodies::setAside(FunctionDecl *Function, const Token &First) {
  if (!First.isOneOf(tok::l_brace, tok::colon) || Function->isInvalidDecl() ||
      Function->hasAttr<CUDAGlobalAttr>() || isLocal(Function) ||
      !isLibrary(Function) ||
      (!Eager.empty() && Eager.contains(placeOf(Function))))
    return false;
  Body Kept{Word(Function->getLocation().getRawEncoding()),
            Word(Tokens.size())};
  if (!record(First)) {
    Tokens.resize(Kept.Begin);
    return false;
  }
  Kept.End = Tokens.size();
  Bodies.push_back(Kept);
  IsSorted = false;
  return true;
}

SmallVector<Token, 4> LibraryBodies::tokensOf(const FunctionDecl *Function) {
  bool IsLoaded = Function->isFromASTFile();
  SourceLocation::IntTy Shift = IsLoaded ? shiftOfImage(Compiler) : 0;
  ArrayRef<Body> All = IsLoaded ? LoadedBodies : sortedBodies();
  uint32_t Loc =
      Function->getLocation().getLocWithOffset(-Shift).getRawEncoding();
  const Body *Found = llvm::partition_point(
      All, [&](const Body &Other) { return Other.Loc < Loc; });
  if (Found == All.end() || Found->Loc != Loc)
    return {};

  Preprocessor &PP = Compiler.getPreprocessor();
  const PackedToken *Start = IsLoaded ? LoadedTokens : Tokens.data();
  SmallVector<Token, 4> Unpacked;
  SmallString<64> Scratch;
  for (const PackedToken &Packed :
       ArrayRef(Start + Found->Begin, Start + Found->End)) {
    Token &Next = Unpacked.emplace_back();
    Next.startToken();
    Next.setLocation(
        SourceLocation::getFromRawEncoding(Packed.Loc).getLocWithOffset(Shift));
    Next.setLength(Packed.Length);
    Next.setKind(tok::TokenKind(Packed.Kind.value()));
    Next.setFlag(Token::TokenFlags(Packed.Flags & ~HasIdentifier));
    if (Packed.Flags & HasIdentifier)
      Next.setIdentifierInfo(
          PP.getIdentifierInfo(PP.getSpelling(Next, Scratch)));
  }
  return Unpacked;
}

} // namespace cuda_warp
