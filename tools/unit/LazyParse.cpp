#include "tools/unit/LazyParse.h"
#include "analysis/source/Names.h"
#include "tools/unit/LateLookup.h"
#include "tools/unit/NeededCode.h"
#include "tools/unit/TypeTables.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Clang asks for these just before the instantiations at the end of a unit.
class EndOfUnit : public ExternalSemaSource {
public:
  EndOfUnit(Sema &Actions, std::function<void()> Reached)
      : Actions(Actions), Reached(std::move(Reached)) {}

  void ReadPendingInstantiations(
      SmallVectorImpl<Sema::PendingImplicitInstantiation> &Loaded) override {
    Actions.PendingInstantiations.insert(Actions.PendingInstantiations.begin(),
                                         Loaded.begin(), Loaded.end());
    Loaded.clear();
    Reached();
  }

private:
  Sema &Actions;
  std::function<void()> Reached;
};

/// Pybind11 only stores the functions that it is given, which are roots anyway.
bool isBinding(const ValueDecl *Name) {
  return isa<FunctionDecl>(Name) && topNamespaceOf(Name) == "pybind11" &&
         !cast<FunctionDecl>(Name)->isConstexpr();
}

void instantiatePending(Sema &Actions) {
  std::erase_if(Actions.PendingInstantiations,
                [](const auto &Pending) { return isBinding(Pending.first); });
  Actions.DefineUsedVTables();
  Actions.PerformPendingInstantiations();
}

/// Clang asks this of every block of a namespace, and then of all the blocks
/// before it. PyTorch opens 'at' ten thousand times.
void markReferenced(Decl *D) {
  if (auto *Block = dyn_cast<NamespaceDecl>(D)) {
    Block->setReferenced();
    llvm::for_each(Block->noload_decls(), markReferenced);
  }
}

} // namespace

void LazyParse::HandleTagDeclDefinition(TagDecl *Class) {
  InstantiatedClasses += isa<ClassTemplateSpecializationDecl>(Class);
  loosenTypeTables(Class->getASTContext());
}

bool LazyParse::shouldSkipFunctionBody(Decl *D) {
  return !LateParser && D->getAsFunction() &&
         Bodies.setAside(D->getAsFunction(), Reader->getCurToken());
}

/// Clang calls this for each function that it instantiates.
bool LazyParse::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *D : Group)
    if (auto *Function = dyn_cast<FunctionDecl>(D);
        Function && !LateParser &&
        Function->getTemplateSpecializationKind() ==
            TSK_ExplicitInstantiationDefinition &&
        !Compiler.getSourceManager().isInSystemHeader(
            Function->getPointOfInstantiation()) &&
        Bodies.isLibrary(Function))
      ExplicitInstances.push_back(Function);
  return true;
}

/// From here on, clang parses the template itself when it needs the body.
void LazyParse::HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) {
  if (LateParser)
    restorePatternOf(Function);
}

LateParsedTemplate *LazyParse::restore(FunctionDecl *Skipped) {
  if (!Skipped || !Skipped->hasSkippedBody())
    return nullptr;
  CachedTokens Tokens = Bodies.tokensOf(Skipped);
  if (Tokens.empty())
    return nullptr;
  Decl *Whole = Skipped->getDescribedFunctionTemplate();
  Sema &Actions = Compiler.getSema();
  Skipped->setHasSkippedBody(false);
  Actions.MarkAsLateParsedTemplate(Skipped, Whole ? Whole : Skipped, Tokens);
  return Actions.LateParsedTemplateMap[Skipped].get();
}

void LazyParse::restorePatternOf(FunctionDecl *Instance) {
  FunctionDecl *Pattern = Instance->getTemplateInstantiationPattern();
  // Clang instantiates an 'extern template' only to inline it.
  if (Pattern && (Pattern->isInlined() ||
                  Instance->getTemplateSpecializationKindForInstantiation() !=
                      TSK_ExplicitInstantiationDeclaration))
    restore(Pattern);
}

void LazyParse::parseLate(LateParsedTemplate &Body) {
  const DiagnosticConsumer &Told = Compiler.getDiagnosticClient();
  unsigned Errors = Told.getNumErrors();
  FunctionDecl *Function = Body.D->getAsFunction();
  auto Parse = [&] {
    Function->setBody(nullptr);
    Function->setLateTemplateParsed();
    LateParser(Reader, Body);
    // The parser has appended its current token.
    Body.Toks.pop_back();
    return Told.getNumErrors() == Errors;
  };
  if (!parseAsIfInPlace(Function, Parse))
    ParsedTooLate.insert(Bodies.placeOf(Function));
}

void LazyParse::define(FunctionDecl *Function) {
  Sema &Actions = Compiler.getSema();
  // This covers a class whose table was dropped along with its first user.
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function);
      Constructor && Constructor->getParent()->isDynamicClass())
    Actions.MarkVirtualMembersReferenced(Function->getLocation(),
                                         Constructor->getParent());
  for (FunctionDecl *Each : llvm::to_vector(Function->redecls())) {
    if (Each->doesThisDeclarationHaveABody() || Each->isInvalidDecl())
      continue;
    if (!Each->isTemplateInstantiation()) {
      if (LateParsedTemplate *Body = restore(Each))
        parseLate(*Body);
    } else if (Each->getPointOfInstantiation().isValid() &&
               (Each->isUsed() || Each->hasSkippedBody())) {
      // An explicit instantiation came before the template had its body.
      Each->setHasSkippedBody(false);
      restorePatternOf(Each);
      Actions.InstantiateFunctionDefinition(
          Each->getPointOfInstantiation(), Each, /*Recursive=*/true,
          /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
    }
  }
}

void LazyParse::define(VarDecl *Variable) {
  if (Variable->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
      Variable->isUsed() && !Variable->getDefinition())
    Compiler.getSema().InstantiateVariableDefinition(
        Variable->getPointOfInstantiation(), Variable, /*Recursive=*/true,
        /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
}

void LazyParse::defineNeeded() {
  Sema &Actions = Compiler.getSema();
  LateParser = Actions.LateTemplateParser;
  Actions.SetLateTemplateParser(
      [](void *Self, LateParsedTemplate &Body) {
        static_cast<LazyParse *>(Self)->parseLate(Body);
      },
      this);
  for (const auto &[Pending, Place] : Actions.PendingInstantiations)
    if (auto *Function = dyn_cast<FunctionDecl>(Pending))
      restorePatternOf(Function);
  for (FunctionDecl *Instance : ExplicitInstances)
    define(Instance);
  instantiatePending(Actions);
  forEachNeeded(Compiler.getASTContext(), [&](ValueDecl *Needed) {
    if (isBinding(Needed))
      return;
    if (auto *Function = dyn_cast<FunctionDecl>(Needed))
      define(Function);
    else
      define(cast<VarDecl>(Needed));
    instantiatePending(Actions);
  });
}

/// What a library's own declarations ask for is forgotten, until it is needed.
void LazyParse::parseText() {
  Sema &Actions = Compiler.getSema();
  auto Imports = Sema::ModuleImportState::NotACXX20Module;
  while (Reader->getCurToken().isNot(tok::eof)) {
    Actions.LoadExternalVTableUses();
    size_t Instantiations = Actions.PendingInstantiations.size(),
           Tables = Actions.VTableUses.size();
    Parser::DeclGroupPtrTy Parsed;
    Reader->ParseTopLevelDecl(Parsed, Imports);
    if (!Parsed || !Bodies.isLibrary(*Parsed.get().begin()))
      continue;
    markReferenced(*Parsed.get().begin());
    while (Actions.PendingInstantiations.size() > Instantiations)
      Actions.PendingInstantiations.pop_back();
    Actions.VTableUses.truncate(std::min(Tables, Actions.VTableUses.size()));
  }
}

void LazyParse::run(llvm::function_ref<bool()> AfterText) {
  Compiler.createSema(Compiler.getPreprocessor().TUKind, nullptr);
  Sema &Actions = Compiler.getSema();
  Parser Own(Compiler.getPreprocessor(), Actions, /*SkipFunctionBodies=*/true);
  Reader = &Own;
  Compiler.getPreprocessor().EnterMainSourceFile();
  if (!Compiler.getPreprocessor().getCurrentLexer())
    return;
  Own.Initialize();
  Actions.addExternalSource(
      llvm::makeIntrusiveRefCnt<EndOfUnit>(Actions, [&] { defineNeeded(); }));
  EnterExpressionEvaluationContext Evaluated(
      Actions, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  Actions.ActOnStartOfTranslationUnit();
  parseText();
  bool DefinesNeeded = AfterText();

  Parser::DeclGroupPtrTy None;
  auto Imports = Sema::ModuleImportState::NotACXX20Module;
  Own.ParseTopLevelDecl(None, Imports);
  if (Actions.TUKind != TU_Prefix)
    return;
  // The end of an image is not the end of a unit.
  Actions.TUScope = Own.getCurScope();
  if (DefinesNeeded || !ExplicitInstances.empty())
    defineNeeded();
  Actions.TUScope = nullptr;
  // Each of these would be read from the image by every parse.
  Actions.DeclsToCheckForDeferredDiags.clear();
  Actions.UndefinedButUsed.clear();
  Actions.LateParsedTemplateMap.remove_if(
      [](const auto &Entry) { return !Entry.first->isLateTemplateParsed(); });
}

} // namespace cuda_warp
