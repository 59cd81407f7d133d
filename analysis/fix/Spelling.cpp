#include "analysis/fix/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

using namespace clang;

namespace cuda_warp {

static constexpr llvm::StringLiteral Header = "cuda_warp/linear.cuh";
static constexpr llvm::StringLiteral LinearId =
    "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))";

namespace {
struct FormText {
  IndexForm Form;
  llvm::StringLiteral Helper, AfterHelper, AfterId;
};
} // namespace

static constexpr FormText Texts[IndexForms] = {
    {IndexForm::ThreadId, "thread_id", "", ""},
    {IndexForm::WarpId, "warp_id", "", " / 32"},
    {IndexForm::LaneId, "lane_id", "", " % 32"},
    {IndexForm::WarpgroupId, "warpgroup_id", "", " / 128"},
    {IndexForm::IsFirstThread, "thread_id", " == 0", " == 0"},
    {IndexForm::IsFirstWarp, "warp_id", " == 0", " < 32"},
    {IndexForm::IsFirstLane, "lane_id", " == 0", " % 32 == 0"}};

/// Whether only the number matters, so that its type may become unsigned.
static bool isComparedWithLiteral(const Expr *Parent) {
  const auto *Test = dyn_cast_if_present<BinaryOperator>(Parent);
  return Test && Test->isComparisonOp() &&
         (isa<IntegerLiteral>(Test->getLHS()->IgnoreParenImpCasts()) ||
          isa<IntegerLiteral>(Test->getRHS()->IgnoreParenImpCasts()));
}

static std::string nameOf(QualType Type) {
  LangOptions Language;
  Language.CPlusPlus = Language.Bool = Language.WChar = true;
  return Type.getCanonicalType().getAsString(PrintingPolicy(Language));
}

std::string spell(IndexForm Form, const Expr *Old, const Expr *Parent,
                  bool UsesHelpers) {
  const FormText &Parts = *std::ranges::find(Texts, Form, &FormText::Form);
  StringRef Tail = UsesHelpers ? Parts.AfterHelper : Parts.AfterId;
  std::string Text = UsesHelpers
                         ? ("cuda_warp::" + Parts.Helper + "()" + Tail).str()
                         : (LinearId + Tail).str();
  bool IsTest = !Parts.AfterHelper.empty();
  QualType Type = Old->getType().getUnqualifiedType();
  if (!Type->isSpecificBuiltinType(IsTest ? BuiltinType::Bool
                                          : BuiltinType::UInt) &&
      !isComparedWithLiteral(Parent))
    return "static_cast<" + nameOf(Type) + ">(" + Text + ")";

  const auto *Outer = dyn_cast_if_present<BinaryOperator>(Parent);
  bool BindsLoosely =
      !Parent || isa<ParenExpr>(Parent) ||
      (isa<CallExpr>(Parent) && !isa<CXXOperatorCallExpr>(Parent)) ||
      (Outer && (Outer->isLogicalOp() || (!IsTest && Outer->isComparisonOp())));
  return Tail.empty() || BindsLoosely ? Text : "(" + Text + ")";
}

/// Whether a conditional directive is open at the end of \p Code, other than an
/// include guard.
static bool endsInsideConditional(const std::string &Code, bool HasGuard) {
  using namespace dependency_directives_scan;
  SmallVector<dependency_directives_scan::Token> Tokens;
  SmallVector<Directive> Directives;
  scanSourceForDependencyDirectives(Code, Tokens, Directives);
  int Depth = 0;
  for (const Directive &Line : Directives)
    Depth += llvm::is_contained({pp_if, pp_ifdef, pp_ifndef}, Line.Kind) -
             (Line.Kind == pp_endif);
  return Depth > HasGuard;
}

std::optional<Edit> HelperIncluder::includeAbove(SourceLocation Use) {
  auto [File, Offset] = Sources.getDecomposedLoc(Use);
  auto [Entry, IsNew] = Planned.try_emplace(File);
  if (IsNew || Offset < Entry->second.first)
    Entry->second = {Offset, plan(File, Offset)};
  return Entry->second.second;
}

std::optional<Edit> HelperIncluder::plan(FileID File,
                                         unsigned UseOffset) const {
  StringRef Whole = Sources.getBufferData(File);
  size_t Start = Whole.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::string Code = Whole.slice(Start, UseOffset).str();

  tooling::IncludeStyle Style{};
  std::optional<tooling::Replacement> Insertion =
      tooling::HeaderIncludes("unit.cu", Code, Style)
          .insert(Header, /*IsAngled=*/true,
                  tooling::IncludeDirective::Include);
  if (!Insertion)
    return std::nullopt;
  size_t Offset = Insertion->getOffset();
  bool HasGuard =
      File != Sources.getMainFileID() && StringRef(Code).contains("#ifndef");
  if (endsInsideConditional(Code.substr(0, Offset), HasGuard))
    Offset = 0;
  SourceLocation Loc = Sources.getComposedLoc(File, Start + Offset);
  return Edit{CharSourceRange::getCharRange(Loc, Loc),
              ("#include <" + Header + ">" + Whole.detectEOL()).str()};
}

} // namespace cuda_warp
