#include "tools/unit/LibraryBodies.h"
#include "clang/Lex/HeaderSearchOptions.h"

using namespace clang;

namespace cuda_warp {
namespace {

/// Delayed parsing changes how names are looked up. These libraries are written
/// to work under it, since it is the default on Windows; other code may not be.
class DelaySwitch : public PPCallbacks {
public:
  explicit DelaySwitch(CompilerInstance &Compiler) : Compiler(Compiler) {
    for (const auto &Folder : Compiler.getHeaderSearchOpts().UserEntries)
      if (StringRef(Folder.Path).contains("/include/c++/") ||
          Compiler.getVirtualFileSystem().exists(Folder.Path +
                                                 "/cuda_runtime.h"))
        Libraries.push_back(Folder.Path + "/");
  }

  void LexedFileChanged(FileID Now, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    OptionalFileEntryRef File =
        Compiler.getSourceManager().getFileEntryRefForID(Now);
    Compiler.getLangOpts().DelayedTemplateParsing =
        File && SrcMgr::isSystem(Kind) &&
        llvm::any_of(Libraries, [&](StringRef Folder) {
          return File->getName().starts_with(Folder);
        });
  }

private:
  CompilerInstance &Compiler;
  std::vector<std::string> Libraries;
};

} // namespace

void skipUnusedLibraryBodies(CompilerInstance &Compiler) {
  Compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<DelaySwitch>(Compiler));
}

} // namespace cuda_warp
