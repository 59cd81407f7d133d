#include "analysis/fix/Rewriter.h"
#include "analysis/fix/Spelling.h"
#include "analysis/fix/Uses.h"
#include "analysis/kernel/Places.h"
#include "analysis/source/UserCode.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// An expression that picks threads or slots, in the call that evaluates it.
struct Target {
  const Expr *E;
  const CallPath *Frame;
};

SmallVector<Target> targetsOf(const Violation &B) {
  SmallVector<Target> Targets;
  if (!B.IsCuredByLinearId)
    return Targets;
  for (const Guard *G : B.Guards)
    if (G->From & Misread)
      Targets.push_back({G->Condition, G->Frame});
  const CallPath *Last = SitePath(B.Site).steps().back();
  if (const auto *Store = dyn_cast<BinaryOperator>(Last->At))
    Targets.push_back({Store->getLHS(), Last->Caller});
  else if (const auto *Shuffle = dyn_cast<CallExpr>(Last->At);
           Shuffle && B.What.Kind == FaultKind::SourceLaneFromX &&
           Shuffle->getNumArgs() > 2)
    Targets.push_back({Shuffle->getArg(2), Last->Caller});
  return Targets;
}

bool isThreadIdxX(const MSPropertyDecl &Register) {
  return Register.getName() == "x" && cast<NamedDecl>(Register.getDeclContext())
                                          ->getName()
                                          .contains("threadIdx");
}

class Rewriter {
public:
  explicit Rewriter(const Examination &Exam)
      : U(Exam.real().M.U), Readings(Exam.linear().Index.Changed),
        UsesHelpers(U.Facts.CanIncludeHelpers && !U.Options.AvoidsHelpers),
        Includer(U.Context) {
    for (const Violation &B : Exam.violations())
      for (const Target &Own : targetsOf(B))
        Wanted.Allowed.insert(Own.E);
  }

  std::optional<Rewrite> plan(ArrayRef<const Violation *> Group) {
    Result = {};
    for (const Violation *B : Group) {
      for (auto [E, Frame] : targetsOf(*B))
        if (!rewrite(E, nullptr, Frame))
          return std::nullopt;
      for (const Guard *G : B->Guards)
        Result.Text.IsCertain &= !G->GovernsRows;
      // The slots are read somewhere too, and that index has to follow.
      if (B->What.Kind == FaultKind::SlotOverwritten)
        Result.Text.IsCertain &= !leavesXOnlyIndex(B->Site->Caller->Callee);
    }
    if (Result.Text.Edits.empty())
      return std::nullopt;
    return std::move(Result);
  }

private:
  CharSourceRange fileRangeOf(const Expr *E) const {
    return Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(E->getSourceRange()),
        U.Context.getSourceManager(), U.Context.getLangOpts());
  }

  bool isMisread(const Expr *E) const {
    return anyPartOf(E,
                     [&](const Expr *Part) { return Readings.contains(Part); });
  }

  /// Whether \p S is arithmetic on indices that is right as it stands, such as
  /// `threadIdx.x % 32` in rows of whole warps.
  bool isRightAlready(const Stmt *S) const {
    const auto *Arithmetic = dyn_cast<BinaryOperator>(S);
    return Arithmetic && Arithmetic->isPRValue() &&
           Arithmetic->getType()->isIntegerType() &&
           !Readings.contains(Arithmetic) &&
           !anyPartOf(
               S, llvm::IsaPred<ArraySubscriptExpr, CallExpr, UnaryOperator>);
  }

  bool leavesXOnlyIndex(const FunctionDecl *Function) {
    auto [Entry, IsNew] = XOnlyIndices.try_emplace(Function);
    if (IsNew)
      walk(Function->getBody(), [&](const Stmt *S) {
        const auto *Register = dyn_cast<MSPropertyRefExpr>(S);
        if (!Register || !isThreadIdxX(*Register->getPropertyDecl()))
          return !isRightAlready(S);
        Entry->second.push_back(fileRangeOf(Register).getBegin());
        return false;
      });
    return llvm::any_of(Entry->second, [&](SourceLocation Loc) {
      return llvm::none_of(Result.Text.Edits, [&](const Edit &Change) {
        return Change.Range.getBegin() <= Loc && Loc < Change.Range.getEnd();
      });
    });
  }

  /// A macro may expand its argument more than once.
  ArrayRef<const Expr *> expansionsOf(CharSourceRange Argument) {
    if (Expansions.empty())
      for (const Expr *Copy : llvm::make_first_range(Readings))
        Expansions[{fileRangeOf(Copy).getBegin(), fileRangeOf(Copy).getEnd()}]
            .push_back(Copy);
    return Expansions[{Argument.getBegin(), Argument.getEnd()}];
  }

  bool replace(const Expr *E, const Expr *Parent, const CallPath *Frame) {
    unsigned Forms = Readings.lookup(E);
    CharSourceRange Range = fileRangeOf(E);
    if (!Forms || Range.isInvalid() || !isUserCode(Frame->Callee) ||
        U.Context.getSourceManager().isInSystemHeader(Range.getBegin()))
      return false;
    for (const Edit &Done : Result.Text.Edits)
      if (Done.Range.getBegin() < Range.getEnd() &&
          Range.getBegin() < Done.Range.getEnd())
        return true;

    auto Form = IndexForm(std::countr_zero(Forms));
    Result.Text.Edits.push_back({Range, spell(Form, E, Parent, UsesHelpers)});
    Result.EditedFunctions.push_back(Frame->Callee);
    Result.Replacements.push_back({E->getSourceRange(), Form});
    if (E->getBeginLoc().isMacroID())
      for (const Expr *Copy : expansionsOf(Range))
        Result.Replacements.push_back({Copy->getSourceRange(), Form});
    if (std::optional<Edit> Include =
            UsesHelpers ? Includer.includeAbove(Range.getBegin())
                        : std::nullopt;
        Include && llvm::none_of(Result.Text.Includes, [&](const Edit &Other) {
          return Other.Range.getBegin() == Include->Range.getBegin();
        }))
      Result.Text.Includes.push_back(*Include);
    return true;
  }

  /// Edits where a variable gets its value.
  bool rewriteSource(const VarDecl *Variable, const CallPath *Frame) {
    if (Depth == MaxDepth)
      return false;
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
    if (!Parameter)
      return Variable->hasInit() &&
             rewrite(Variable->getInit(), nullptr, Frame);
    const Expr *Argument = argumentFor(Parameter, Frame);
    return Argument && rewrite(Argument, nullptr, Frame->Caller);
  }

  bool rewriteVariable(const Expr *Load, const VarDecl *Variable,
                       const Expr *Parent, const CallPath *Frame) {
    // A lambda's guard reads the variables of the function around it.
    const CallPath *Owner = Frame;
    while (Owner && !declaresSameEntity(Owner->Callee,
                                        cast<Decl>(Variable->getDeclContext())))
      Owner = Owner->Caller;
    bool CanEditSource = Owner && !Wanted.isReassigned(Variable);
    auto TrySource = [&] {
      Rewrite Before = Result;
      if (CanEditSource && rewriteSource(Variable, Owner))
        return true;
      Result = std::move(Before);
      return false;
    };
    if ((Wanted.isOnlyUsedInAllowed(Variable) && TrySource()) ||
        replace(Load, Parent, Frame))
      return true;
    Result.Text.IsCertain = false;
    return TrySource();
  }

  /// Returns false if an x-only index is left in \p E.
  bool rewrite(const Expr *E, const Expr *Parent, const CallPath *Frame) {
    if (!isMisread(E))
      return true;
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
      if (Cast->getCastKind() != CK_LValueToRValue || !Readings.contains(E))
        return rewrite(Cast->getSubExpr(), Parent, Frame);
      const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
      const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      return Variable && Variable->hasLocalStorage()
                 ? rewriteVariable(E, Variable, Parent, Frame)
                 : replace(E, Parent, Frame);
    }

    SmallVector<const Expr *> Parts;
    if (!isa<PseudoObjectExpr>(E))
      for (const Stmt *Child : E->children())
        if (const auto *Part = dyn_cast_if_present<Expr>(Child);
            Part && isMisread(Part))
          Parts.push_back(Part);
    bool IsPlain = !anyPartOf(E, [](const Expr *Part) {
      return isa<CallExpr>(Part) || isVariable(Part);
    });
    // `threadIdx.x / 32` reads best as one helper, but a comparison stays.
    if (IsPlain && UsesHelpers && !E->getType()->isBooleanType() &&
        replace(E, Parent, Frame))
      return true;

    Rewrite Before = Result;
    if (!Parts.empty() && llvm::all_of(Parts, [&](const Expr *Part) {
          return rewrite(Part, isa<FullExpr>(E) ? Parent : E, Frame);
        }))
      return true;
    Result = std::move(Before);
    if (!dropsEffects(E) && replace(E, Parent, Frame))
      return true;
    return isa<CallExpr>(E) && rewriteHelper(cast<CallExpr>(E), Frame);
  }

  /// Edits what a helper returns, where no index can take its call's place.
  bool rewriteHelper(const CallExpr *Call, const CallPath *Frame) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || Depth == MaxDepth)
      return false;
    const FunctionInfo &Helper = U.Graph.infoOf(Callee);
    if (!Helper.Body || !Wanted.isOnlyCalledInAllowed(Helper, U.Graph))
      return false;
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const CallPath *Inside = U.Paths.get({Frame, Call, Helper.Decl, 0});
    size_t EditsBefore = Result.Text.Edits.size();
    bool Succeeds = true;
    walk(Helper.Body, [&](const Stmt *S) {
      if (const auto *Return = dyn_cast<ReturnStmt>(S);
          Return && Return->getRetValue())
        Succeeds &= rewrite(Return->getRetValue(), nullptr, Inside);
      return !isa<Expr>(S);
    });
    return Succeeds && Result.Text.Edits.size() > EditsBefore;
  }

  bool dropsEffects(const Expr *E) const {
    return anyPartOf(E, [&](const Expr *Part) {
      const auto *Call = dyn_cast<CallExpr>(Part);
      if (!Call)
        return false;
      const FunctionDecl *Callee = Call->getDirectCallee();
      return !Callee || U.Graph.infoOf(Callee).Effects & Writes;
    });
  }

  static constexpr unsigned MaxDepth = 16;

  ParsedUnit &U;
  const llvm::DenseMap<const Expr *, unsigned> &Readings;
  bool UsesHelpers;
  HelperIncluder Includer;
  /// Allows the targets of all the examination's violations.
  Uses Wanted;
  std::map<const FunctionDecl *, std::vector<SourceLocation>> XOnlyIndices;
  std::map<std::pair<SourceLocation, SourceLocation>,
           SmallVector<const Expr *, 2>>
      Expansions;
  Rewrite Result;
  unsigned Depth = 0;
};

} // namespace

std::vector<std::optional<Rewrite>>
planRewrites(const Examination &Exam,
             ArrayRef<SmallVector<const Violation *, 2>> Groups) {
  Rewriter Planner(Exam);
  std::vector<std::optional<Rewrite>> Plans;
  for (ArrayRef<const Violation *> Group : Groups)
    Plans.push_back(Planner.plan(Group));
  return Plans;
}

} // namespace cuda_warp
