// Reading PTX: constant expressions, mnemonics and statements.

#include "analysis/isa/Operations.h"
#include "analysis/isa/PtxParser.h"
#include <gtest/gtest.h>

using namespace cuda_warp;
using namespace llvm;

static std::optional<int64_t> valueOf(StringRef Text) {
  return foldConstant(
      parsePtx(("mov.b32 r, " + Text + ";").str())[0].Operands[1].Parts[0],
      [](const PtxExpression &) { return std::nullopt; });
}

TEST(Ptx, ConstantExpressionsFollowTheIsa) {
  const std::pair<const char *, int64_t> Cases[] = {
      {"4*32", 128},       {"(1 << 5) + 96", 128},
      {"2 + 3 * 4", 14},   {"0x80", 128},
      {"0200", 128},       {"0b1000", 8},
      {"128U", 128},       {"~0", -1},
      {"1 ? 64 : 32", 64}, {"7 - 2 - 1", 4},
      {"-8 >> 1", -4},     {"-1 < 0", 1},
      {"-1 < 0U", 0},      {"!5", 0},
      {"1 | 2 & 4", 1},    {"(.u64)-1 > 0", 1}};
  for (auto [Text, Value] : Cases)
    EXPECT_EQ(valueOf(Text), Value) << Text;
}

TEST(Ptx, WhatCannotBeReadHasNoValue) {
  for (const char *Text :
       {"4 *", "(32", "32 32", "1 / 0", "name + 1", "1.5", "0f3F800000"})
    EXPECT_EQ(valueOf(Text), std::nullopt) << Text;
}

TEST(Ptx, QualifiersMayComeInAnyOrder) {
  const Operation *Usual = findInstruction(Mnemonic("vote.sync.ballot.b32"));
  ASSERT_TRUE(Usual);
  EXPECT_EQ(findInstruction(Mnemonic("vote.ballot.sync.b32")), Usual);
  EXPECT_EQ(findInstruction(Mnemonic("voted.sync.b32")), nullptr);
}

TEST(Ptx, ABranchGoesToTheLabelOfItsOwnScope) {
  std::vector<PtxStatement> Code =
      parsePtx("{ L: bra L; } { bra L; L: } bra L;");
  std::vector<std::optional<size_t>> Targets;
  for (const PtxStatement &Next : Code)
    if (Next.isBranch())
      Targets.push_back(Next.Target);
  EXPECT_EQ(Targets, (decltype(Targets){1, 6, std::nullopt}));
}
