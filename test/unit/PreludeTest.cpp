// A parse without the precompiled prelude gives the same findings, only later,
// so no test of the output can tell whether it is used.

#include "tools/project/ImageFinder.h"
#include "tools/unit/LintPass.h"
#include "llvm/Support/FileSystem.h"
#include <fstream>
#include <gtest/gtest.h>

using namespace cuda_warp;
using namespace llvm;

TEST(Prelude, TheToolkitsDeclarationsAreLoadedOnceItIsBuilt) {
  SmallString<128> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("prelude-test", Folder));
  std::string File = (Folder + "/k.cu").str();
  std::ofstream(File) << "dim3 shape;\n";
  Expected<Unit> Source = Translator().translate(File, {"-arch=sm_90"}, Folder);
  ASSERT_TRUE(bool(Source)) << toString(Source.takeError());
  Store Shelf((Folder + "/cache").str());

  auto LoadsDim3 = [&](bool MayBuild) {
    auto Disk = makeIntrusiveRefCnt<RecordingFileSystem>(diskFrom(Folder));
    Architecture Target = Source->Architectures[0];
    auto Invocation = cantFail(makeInvocation(*Source, Target, Disk));
    ImageFinder Images{
        *Source, Target, *Invocation, {.BuildsPrelude = MayBuild},
        {},      Disk,   Shelf};
    bool IsLoaded = false;
    PassSettings Settings{clang::tidy::ClangTidyOptions::getDefaults()};
    Settings.Options.Checks = "cuda-warp-*";
    Settings.FindImage = [&](const Lessons &Known) {
      return Images.find(Known);
    };
    Settings.AfterAnalysis = [&](const Report &, clang::ASTContext &Context) {
      IsLoaded = Context.getTranslationUnitDecl()
                     ->lookup(&Context.Idents.get("dim3"))
                     .front()
                     ->isFromASTFile();
    };
    cantFail(lintPass(*Invocation, Disk, Settings));
    return IsLoaded;
  };
  EXPECT_FALSE(LoadsDim3(false));
  EXPECT_TRUE(LoadsDim3(true));
  EXPECT_TRUE(LoadsDim3(false));
  EXPECT_FALSE(sys::fs::remove_directories(Folder));
}
