#include "analysis/fix/Insertions.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/ParentMap.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_warp {

/// Each costs a run.
static constexpr size_t MaxPlaces = 8;

/// The statements of the kernel that hold \p Site, or those that follow them.
/// The outermost runs least often, and comes first.
static SmallVector<const Stmt *>
statementsAround(const CallPath *Site, const ParentMap &Parents, bool Follow) {
  while (Site->Caller->Caller)
    Site = Site->Caller;
  SmallVector<const Stmt *> Found;
  for (const Stmt *Inner = Site->At;
       const Stmt *Outer = Parents.getParent(Inner); Inner = Outer)
    if (const auto *Block = dyn_cast<CompoundStmt>(Outer))
      if (const Stmt *const *Place = llvm::find(Block->body(), Inner) + Follow;
          Place < Block->body_end() && !isa<SwitchCase, LabelStmt>(*Place))
        Found.insert(Found.begin(), *Place);
  return Found;
}

/// On a line of its own where \p Before has one.
static std::optional<Edit> insertBefore(const Stmt *Before, StringRef Text,
                                        const SourceManager &Sources) {
  // A pragma is no part of the line that it applies to.
  const auto *Marked = dyn_cast<AttributedStmt>(Before);
  SourceLocation Begin = Before->getBeginLoc(),
                 Code = (Marked ? Marked->getSubStmt() : Before)->getBeginLoc();
  if (!Begin.isFileID() || !Code.isFileID())
    return std::nullopt;
  auto LeadOf = [&](SourceLocation Loc) {
    unsigned Column = Sources.getSpellingColumnNumber(Loc) - 1;
    return StringRef(Sources.getCharacterData(Loc) - Column, Column);
  };
  StringRef Lead = LeadOf(Begin);
  if (!Lead.trim().empty() && !Lead.ltrim().starts_with("#"))
    return Edit{CharSourceRange::getCharRange(Begin, Begin),
                (Text + " ").str()};
  SourceLocation Line = Begin.getLocWithOffset(-int(Lead.size()));
  return Edit{CharSourceRange::getCharRange(Line, Line),
              (LeadOf(Code).take_while(isHorizontalWhitespace) + Text +
               Sources.getBufferData(Sources.getFileID(Begin)).detectEOL())
                  .str()};
}

std::vector<Remedy> remediesFor(const Hazard &Fault,
                                const FunctionDecl *Kernel) {
  if (!Fault.Earlier || !isUserCode(Kernel) || !Kernel->getBody())
    return {};
  SmallVector<std::pair<StringRef, StringRef>, 2> Cures;
  bool LacksFence = Fault.Kind == HazardKind::UnfencedWrite;
  if (LacksFence && Fault.In == Space::Shared)
    Cures.push_back({"fence.proxy.async",
                     R"(asm volatile("fence.proxy.async;" ::: "memory");)"});
  if (!LacksFence && Fault.isWithinWarp())
    Cures.push_back({"bar.warp.sync", "__syncwarp();"});
  if (!LacksFence && Fault.Earlier->Block == Fault.At.Block &&
      Fault.Kind != HazardKind::WrongFree)
    Cures.push_back({"bar.sync", "__syncthreads();"});

  ParentMap Parents(Kernel->getBody());
  llvm::SmallSetVector<const Stmt *, 8> Places;
  // The writers fence, before they signal.
  Places.insert_range(statementsAround(
      LacksFence ? Fault.Earlier->Site : Fault.At.Site, Parents, LacksFence));
  if (!LacksFence)
    Places.insert_range(statementsAround(Fault.Earlier->Site, Parents, false));
  std::vector<Remedy> Remedies;
  for (auto [Instruction, Text] : Cures)
    for (const Stmt *Before : Places.getArrayRef().take_front(MaxPlaces))
      if (std::optional<Edit> Change = insertBefore(
              Before, Text, Kernel->getASTContext().getSourceManager()))
        Remedies.push_back({{Before, Instruction}, *Change});
  return Remedies;
}

} // namespace cuda_warp
