#include "analysis/launch/ErrorGaps.h"
#include "analysis/source/Names.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cuda_warp {
namespace {

class ErrorSorter {
public:
  ErrorSorter(ParsedUnit &U, Report &Result)
      : U(U), Result(Result), Sources(U.Context.getSourceManager()) {
    for (const Decl *Top : U.Context.getTraversalScope())
      collect(Top);
    findLaunchers();
    findKernelCode();
  }

  void sort(const ParseFacts::Error &Error) {
    SmallVector<SourceLocation> Places{Error.Loc};
    llvm::append_range(Places, Error.InstantiatedAt);
    const FunctionDecl *Launcher = nullptr;
    bool IsInKernel = false;
    for (SourceLocation Place : Places)
      if (const FunctionDecl *Holder = functionAt(Place)) {
        IsInKernel |= KernelCode.contains(Holder->getCanonicalDecl());
        if (!Launcher && Launchers.contains(Holder))
          Launcher = Holder;
      }
    if (!Launcher && !IsInKernel && !Error.IsFatal && staysInBody(Error.Loc))
      return;

    Result.HarmfulErrors.push_back(Error.Loc);
    bool IsReported = llvm::any_of(Result.Gaps, [&](const Gap &Known) {
      return Known.isLostCode() && (Known.CauseLoc == Error.Loc || IsInKernel);
    });
    if (Error.IsFatal)
      Launcher = nullptr;
    // The first error in a function, or outside all, causes most of the others.
    else if (!Reported.insert(Launcher).second || IsReported)
      return;
    Result.Gaps.push_back(
        {GapKind::CompileError, Error.Loc, Error.Message,
         Launcher ? Launcher->getLocation() : outsideSystemHeaders(Places),
         Launcher && Launcher->hasAttr<CUDAGlobalAttr>()
             ? Launcher->getNameAsString()
             : ""});
  }

private:
  void collect(const Decl *D) {
    if (const auto *Template = dyn_cast<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *Function = dyn_cast_if_present<FunctionDecl>(D)) {
      if (Function->hasAttr<CUDAGlobalAttr>() && Function->getIdentifier())
        LaunchingNames.insert(Function->getName());
      if (Function->doesThisDeclarationHaveABody())
        Functions.push_back(Function);
    } else if (isa_and_present<TranslationUnitDecl, NamespaceDecl,
                               LinkageSpecDecl, CXXRecordDecl>(D)) {
      UsesKernelLibrary |=
          isa<NamespaceDecl>(D) &&
          llvm::is_contained({"cutlass", "kittens"}, topNamespaceOf(D));
      for (const Decl *Member : cast<DeclContext>(D)->decls())
        collect(Member);
    }
  }

  /// The names, numbers, `<<<` and `##` in \p Text and the macros that it uses.
  llvm::SetVector<StringRef> wordsOf(StringRef Text) const {
    llvm::SetVector<StringRef> Words;
    if (Text.contains("<<<"))
      Words.insert("<<<");
    while (!Text.empty()) {
      StringRef Word =
          Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
      if (!Word.empty())
        Words.insert(Word);
      Text = Text.substr(Word.size() + 1);
    }
    Preprocessor *PP = U.Facts.Macros;
    for (size_t Next = 0; PP && Next < Words.size(); ++Next)
      for (const MacroDirective *Past = PP->getLocalMacroDirectiveHistory(
               PP->getIdentifierInfo(Words[Next]));
           Past; Past = Past->getPrevious())
        if (const auto *Definition = dyn_cast<DefMacroDirective>(Past))
          for (const Token &Part : Definition->getInfo()->tokens())
            if (Part.isOneOf(tok::identifier, tok::numeric_constant,
                             tok::lesslessless, tok::hashhash))
              Words.insert(
                  PP->getIdentifierInfo(PP->getSpelling(Part))->getName());
    return Words;
  }

  /// Whether a macro can paste \p Name together from \p Words.
  static bool canPaste(StringRef Name,
                       const llvm::SetVector<StringRef> &Words) {
    llvm::SmallSetVector<size_t, 8> Ends;
    Ends.insert(0);
    for (size_t Next = 0; Next < Ends.size(); ++Next)
      for (size_t End = Ends[Next] + 1; End <= Name.size(); ++End)
        if (Words.contains(Name.slice(Ends[Next], End)))
          Ends.insert(End);
    return !Name.empty() && Ends.contains(Name.size());
  }

  void findLaunchers() {
    LaunchingNames.insert("<<<");
    for (const FunctionInfo &Info : U.Graph.functions())
      if (Info.Effects & Launches ||
          (Info.Model && Info.Model->Does.Effects & Launches))
        LaunchingNames.insert(callingNameOf(Info.Decl));
    std::vector<std::pair<const FunctionDecl *, llvm::SetVector<StringRef>>>
        Candidates;
    for (const FunctionDecl *Function : Functions)
      if (isUserCode(Function) && (!Function->hasAttr<CUDADeviceAttr>() ||
                                   Function->hasAttr<CUDAHostAttr>()))
        Candidates.emplace_back(
            Function, wordsOf(U.Lost.textOf(Function->getSourceRange())));
    auto Launches = [&](StringRef Word) {
      return UsesKernelLibrary || LaunchingNames.contains(Word) ||
             Word.starts_with("cudaLaunch") || Word.starts_with("cuLaunch");
    };
    auto PastesLauncher = [&](const llvm::SetVector<StringRef> &Words) {
      return Words.contains("##") &&
             llvm::any_of(LaunchingNames.keys(), [&](StringRef Name) {
               return canPaste(Name, Words);
             });
    };
    for (size_t Before = SIZE_MAX;
         std::exchange(Before, Launchers.size()) != Launchers.size();)
      for (const auto &[Function, Words] : Candidates)
        if (!Launchers.contains(Function) &&
            (llvm::any_of(Words, Launches) || PastesLauncher(Words))) {
          Launchers.insert(Function);
          LaunchingNames.insert(callingNameOf(Function));
        }
  }

  /// An operator or a constructor is called by way of its class's name.
  static std::string callingNameOf(const FunctionDecl *Function) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    return Method && !Method->getIdentifier()
               ? Method->getParent()->getNameAsString()
               : Function->getNameAsString();
  }

  /// The functions with lost code that a kernel runs, as they are written.
  void findKernelCode() {
    llvm::SetVector<const FunctionInfo *> Pending;
    for (const FunctionInfo &Info : U.Graph.functions())
      if (Info.Decl->hasAttr<CUDAGlobalAttr>())
        Pending.insert(&Info);
    for (size_t Next = 0; Next < Pending.size(); ++Next) {
      const FunctionInfo &Info = *Pending[Next];
      const FunctionDecl *Pattern =
          Info.Decl->getTemplateInstantiationPattern();
      if (Info.Loss)
        KernelCode.insert((Pattern ? Pattern : Info.Decl)->getCanonicalDecl());
      if (Info.Effects & LacksCode)
        Pending.insert_range(Info.Callees);
    }
  }

  const FunctionDecl *functionAt(SourceLocation Loc) const {
    auto Found = llvm::find_if(Functions, [&](const FunctionDecl *Function) {
      return U.Lost.contains(Function->getSourceRange(), Loc);
    });
    return Found == Functions.end() ? nullptr : *Found;
  }

  /// Whether code that uses the function with this error is unharmed.
  bool staysInBody(SourceLocation Loc) const {
    const FunctionDecl *Holder = functionAt(Loc);
    return Holder && !Holder->isInvalidDecl() && !Holder->isConstexpr() &&
           !Holder->getDeclaredReturnType()->getContainedAutoType() &&
           Holder->getBody() &&
           U.Lost.contains(Holder->getBody()->getSourceRange(), Loc);
  }

  /// The outermost of \p Places, or the #include that leads to it.
  SourceLocation outsideSystemHeaders(ArrayRef<SourceLocation> Places) const {
    SourceLocation Loc = Sources.getExpansionLoc(Places.back());
    while (Loc.isValid() && Sources.isInSystemHeader(Loc))
      Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
    return Loc.isValid() && Sources.getFileEntryRefForID(Sources.getFileID(Loc))
               ? Loc
               : Sources.getLocForStartOfFile(Sources.getMainFileID());
  }

  ParsedUnit &U;
  Report &Result;
  const SourceManager &Sources;
  /// As written: no instantiation is among them.
  std::vector<const FunctionDecl *> Functions;
  llvm::StringSet<> LaunchingNames;
  /// Its launches hide behind names such as `run`.
  bool UsesKernelLibrary = false;
  llvm::DenseSet<const FunctionDecl *> Launchers, KernelCode, Reported;
};

} // namespace

void addErrorGaps(ParsedUnit &U, Report &Result) {
  if (U.Facts.Errors.empty())
    return;
  ErrorSorter Sorter(U, Result);
  for (const ParseFacts::Error &Error : U.Facts.Errors)
    Sorter.sort(Error);
}

} // namespace cuda_warp
