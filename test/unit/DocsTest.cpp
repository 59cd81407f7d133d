// The manual has a page for each check, and names each instruction.

#include "analysis/isa/Operations.h"
#include "checks/Registry.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gtest/gtest.h>

using namespace cuda_warp;

static std::string textOf(const llvm::Twine &Page) {
  auto File = llvm::MemoryBuffer::getFile(SOURCE_DIR "/" + Page);
  return File ? (*File)->getBuffer().str() : "";
}

static bool holds(llvm::StringRef Text, const llvm::Twine &Part) {
  return Text.contains(Part.str());
}

TEST(Docs, EachCheckHasAPageThatTheReadmeLinks) {
  for (const CheckInfo &Check : allChecks()) {
    std::string Path = ("docs/checks/" + Check.Name + ".md").str();
    SCOPED_TRACE(Path);
    EXPECT_TRUE(holds(textOf("README.md"), "(" + Path + ")"));
    std::string Page = textOf(Path);
    EXPECT_TRUE(holds(Page, "# " + Check.Name + "\n"));
    for (const char *Section :
         {"Example", "Rule", "Known misses", "Silencing", "Options"})
      EXPECT_TRUE(holds(Page, llvm::Twine("\n## ") + Section)) << Section;
  }
}

TEST(Docs, EachInstructionIsInTheTableOfContracts) {
  std::string Page = textOf("docs/contracts.md");
  for (const Operation &Row : allInstructions()) {
    if (Row.Does == Action::None)
      continue;
    SCOPED_TRACE(Row.Name.str());
    EXPECT_TRUE(holds(Page, "`" + Row.Name + "`"));
    EXPECT_TRUE(holds(Page, Row.Section));
  }
}
