#include "analysis/source/LostCode.h"
#include "analysis/isa/Operations.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_warp {

static bool namesAnInstruction(StringRef Text) {
  return Text.contains("asm") &&
         llvm::any_of(allInstructions(), [&](const Operation &Row) {
           return namesParticipants(Row.Rule) && Text.contains(Row.Name);
         });
}

/// Whether a directive in \p Skipped asks for a newer architecture. A plain
/// `#ifdef __CUDA_ARCH__` only tells device code from host code.
static bool testsArchitecture(StringRef Skipped) {
  static const llvm::Regex Test(
      "^[ \t]*#[ \t]*(el)?if.*__CUDA_ARCH(__[ )]*[<>=]|_[A-Z])",
      llvm::Regex::Newline);
  return Test.match(Skipped);
}

LostCode::LostCode(const ASTContext &Context, const ParseFacts &Facts)
    : Context(Context), Sources(Context.getSourceManager()), Facts(Facts),
      IsDefaultArchitecture(Context.getTargetInfo().getTargetOpts().CPU ==
                            "sm_52") {
  if (!IsDefaultArchitecture)
    return;
  for (SourceRange Range : Facts.SkippedRanges) {
    StringRef Text = textOf(Range);
    if (namesAnInstruction(Text) ||
        (!Sources.isInSystemHeader(Range.getBegin()) &&
         !Text.starts_with("#else") && testsArchitecture(Text)))
      Hidden.push_back(Range);
    else if (Text.starts_with("#else") &&
             !Sources.isInSystemHeader(Range.getBegin())) {
      // `#if __CUDA_ARCH__ < 900` keeps its first arm and skips this one.
      StringRef Before = textOf(
          {Sources.getLocForStartOfFile(Sources.getFileID(Range.getBegin())),
           Range.getBegin()});
      if (size_t Test = Before.rfind("#if");
          Test != StringRef::npos && testsArchitecture(Before.substr(Test)))
        Hidden.push_back(Range);
    }
  }
}

StringRef LostCode::textOf(SourceRange Range) const {
  return Lexer::getSourceText(Sources.getExpansionRange(Range), Sources,
                              Context.getLangOpts());
}

bool LostCode::contains(SourceRange Range, SourceLocation Loc) const {
  if (Range.isInvalid() || Loc.isInvalid())
    return false;
  // Offsets are comparable: the text of one file takes one run of them.
  CharSourceRange Text = Sources.getExpansionRange(Range);
  Loc = Sources.getExpansionLoc(Loc);
  return Text.getBegin() <= Loc && Loc <= Text.getEnd();
}

const ParseFacts::Error *LostCode::errorIn(const FunctionDecl *Function,
                                           bool CountsInstantiations) const {
  SourceRange Range = Function->getSourceRange();
  for (const ParseFacts::Error &Error : Facts.Errors) {
    auto IsInside = [&](SourceLocation Loc) { return contains(Range, Loc); };
    if (IsInside(Error.Loc) ||
        (CountsInstantiations && llvm::any_of(Error.InstantiatedAt, IsInside)))
      return &Error;
  }
  return nullptr;
}

std::optional<Gap>
LostCode::hiddenByArchitecture(const FunctionDecl *Function) const {
  SourceRange Range = Function->getSourceRange();
  for (SourceRange Skipped : Hidden)
    if (contains(Range, Skipped.getBegin()))
      return Gap{GapKind::DefaultArchitecture, Skipped.getBegin()};
  // NV_IF_TARGET drops its argument with no directive in sight.
  StringRef Text = textOf(Range);
  if ((Text.contains("NV_PROVIDES_SM_") || Text.contains("NV_IS_EXACTLY_SM_") ||
       Text.contains("NV_HAS_FEATURE_SM_")) &&
      (!Sources.isInSystemHeader(Range.getBegin()) || namesAnInstruction(Text)))
    return Gap{GapKind::DefaultArchitecture, Range.getBegin()};
  return std::nullopt;
}

std::optional<Gap> LostCode::in(const FunctionDecl *Function,
                                bool HasErrorNodes) const {
  // libcu++ calls an undefined function where an instruction does not exist.
  if (StringRef Name = Function->getIdentifier() ? Function->getName() : "";
      Name.consume_front("__cuda_ptx_") && Name.contains("_is_not_supported_"))
    return Gap{IsDefaultArchitecture ? GapKind::DefaultArchitecture
                                     : GapKind::NeedsOtherArchitecture,
               {},
               Name.split("_is_not_supported_").first.str()};

  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  bool LostBody = !Facts.Errors.empty() && !Function->hasBody() &&
                  (Function->isInvalidDecl() ||
                   (Pattern && Pattern->hasBody() && !Function->isDefaulted() &&
                    Function->getTemplateSpecializationKind() !=
                        TSK_ExplicitInstantiationDeclaration));
  bool IsBroken = HasErrorNodes || LostBody;
  const FunctionDecl *Written = Pattern ? Pattern : Function;
  if (const ParseFacts::Error *Error = errorIn(Written, IsBroken))
    return Gap{GapKind::CompileError, Error->Loc, Error->Message};
  // Clang says nothing more about uses of a declaration that it rejected.
  if (IsBroken && !Facts.Errors.empty())
    return Gap{GapKind::CompileError, Facts.Errors[0].Loc,
               Facts.Errors[0].Message};
  if (IsBroken)
    return Gap{GapKind::InvalidDeclaration, Function->getLocation()};
  return IsDefaultArchitecture && Function->hasBody()
             ? hiddenByArchitecture(Written)
             : std::nullopt;
}

std::vector<Gap> LostCode::hiddenLaunches() const {
  std::vector<Gap> Gaps;
  for (SourceRange Skipped : Hidden)
    if (StringRef Text = textOf(Skipped);
        Sources.isInMainFile(Skipped.getBegin()) &&
        (Text.contains("<<<") || Text.contains("__global__")))
      Gaps.push_back(
          {.Kind = GapKind::DefaultArchitecture, .Loc = Skipped.getBegin()});
  return Gaps;
}

} // namespace cuda_warp
