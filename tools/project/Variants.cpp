#include "tools/project/Variants.h"
#include "dialect/Dialect.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_warp {
namespace {

class FileWatcher : public PPCallbacks {
public:
  FileWatcher(const SourceManager &Sources, bool &Mentioned)
      : Sources(Sources), Mentioned(Mentioned) {}

  void LexedFileChanged(FileID Now, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Before,
                        SourceLocation) override {
    OptionalFileEntryRef File = Sources.getFileEntryRefForID(Now);
    if (Reason == LexedFileChangeReason::ExitFile) {
      if (Before == Wrapper)
        Wrapper = {};
    } else if (File && !isInWrapper()) {
      if (File->getName().ends_with("__clang_cuda_runtime_wrapper.h"))
        Wrapper = Now;
      else if (!Mentioned)
        Mentioned = Sources.getBufferData(Now).contains("__CUDA_ARCH");
    }
  }
  bool isInWrapper() const { return Wrapper.isValid(); }

private:
  const SourceManager &Sources;
  bool &Mentioned;
  FileID Wrapper;
};

class HashAction : public PreprocessorFrontendAction {
public:
  std::string Text;

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    installDialect(getCompilerInstance());
    auto Owned = std::make_unique<FileWatcher>(PP.getSourceManager(), Unused);
    const FileWatcher &Files = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    SmallString<64> Scratch;
    Token Next;
    do {
      PP.Lex(Next);
      if (!Files.isInWrapper() && !Next.isAnnotation())
        Text.append(PP.getSpelling(Next, Scratch)).push_back(' ');
    } while (Next.isNot(tok::eof));
  }

  bool Unused = true;
};

} // namespace

void watchForArchitectureMacros(Preprocessor &PP, bool &Mentioned) {
  PP.addPPCallbacks(
      std::make_unique<FileWatcher>(PP.getSourceManager(), Mentioned));
}

bool flagsMentionArchitecture(const Unit &Source) {
  return llvm::any_of(Source.Flags, [](StringRef Flag) {
    return Flag.split('=').second.contains("__CUDA_ARCH");
  });
}

uint64_t hashTokens(const CompilerInvocation &Invocation, FileSystemRef Files) {
  HashAction Action;
  TextDiagnosticBuffer Errors;
  runAction(Action, Invocation, std::move(Files), Errors);
  // A missing header leaves no token.
  return llvm::xxh3_64bits(Action.Text) + Errors.getNumErrors();
}

} // namespace cuda_warp
