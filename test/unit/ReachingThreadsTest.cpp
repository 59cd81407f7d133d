// Which threads reach an instruction, apart from any wording or fix.

#include "analysis/Analyze.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>

using namespace cuda_warp;

namespace {

/// Stands in for the toolkit's headers, which take half a second to parse.
constexpr const char *Prelude = R"(
  #define DEVICE __attribute__((device))
  #define X unsigned(__nvvm_read_ptx_sreg_tid_x())
  #define Y unsigned(__nvvm_read_ptx_sreg_tid_y())
  #define Z unsigned(__nvvm_read_ptx_sreg_tid_z())
  #define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
  DEVICE void site() { asm("tcgen05.relinquish_alloc_permit;"); }
  DEVICE int shuffle(int v, int lane) {
    return __nvvm_shfl_sync_idx_i32(~0u, v, lane, 31);
  }
  DEVICE bool elected() {
    int yes;
    asm("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }"
        : "=r"(yes));
    return yes;
  }
  DEVICE void unseen(int *);
)";

/// The one call of site() in \p Body, which has the parameters n and data.
Site siteIn(BlockShape Shape, const std::string &Body,
            const std::string &Helpers = "") {
  std::unique_ptr<clang::ASTUnit> Unit =
      clang::tooling::buildASTFromCodeWithArgs(
          Prelude + Helpers +
              "__attribute__((global)) void kernel(int n, int *data) {" + Body +
              "}",
          {"-std=c++20", "--cuda-device-only", "--cuda-gpu-arch=sm_90",
           "--cuda-feature=+ptx80", "-nocudainc", "-nocudalib", "-w"},
          "kernel.cu");
  EXPECT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
  Report Result =
      analyzeUnit(Unit->getASTContext(), {.Shapes = {{"kernel", Shape}}}, {});
  EXPECT_TRUE(Result.Gaps.empty());
  std::erase_if(Result.Sites,
                [](const Site &S) { return S.Rule != Contract::OneWarp; });
  EXPECT_EQ(Result.Sites.size(), 1u);
  return Result.Sites.empty() ? Site() : Result.Sites.front();
}

std::string threadsIn(BlockShape Shape, const std::string &Body,
                      const std::string &Helpers = "") {
  return siteIn(Shape, Body, Helpers).Threads.str();
}

SiteStatus statusIn(BlockShape Shape, const std::string &Body) {
  return siteIn(Shape, Body).Status;
}

// These are the lanes that an H100 selects.
TEST(ReachingThreads, AnXOnlyWarpTestFollowsTheHardware) {
  const std::string Body = "if (X / 32 == 0) site();";
  EXPECT_EQ(threadsIn({256}, Body), "0-31");
  EXPECT_EQ(threadsIn({33}, Body), "0-31");
  EXPECT_EQ(threadsIn({32, 4}, Body), "0-127");
  EXPECT_EQ(threadsIn({1, 128}, Body), "0-127");
  EXPECT_EQ(threadsIn({8, 4, 2}, Body), "0-63");
  EXPECT_EQ(threadsIn({64, 2}, Body), "0-31, 64-95");
  EXPECT_EQ(threadsIn({48, 2}, Body), "0-31, 48-79");
  EXPECT_EQ(threadsIn({5, 7, 3}, Body), "0-104");
}

TEST(ReachingThreads, AllThreeAxesCount) {
  EXPECT_EQ(threadsIn({128, 3}, "if (X < 32 && Y == 2) site();"), "256-287");
  EXPECT_EQ(threadsIn({8, 4, 2}, "if (Z) site();"), "32-63");
}

TEST(ReachingThreads, ArithmeticHasTheWidthAndSignOfItsTypes) {
  EXPECT_EQ(threadsIn({128}, "if (X - 32 < 32) site();"), "32-63");
  EXPECT_EQ(threadsIn({128}, "if (int(X) - 32 < 32) site();"), "0-63");
  EXPECT_EQ(threadsIn({512}, "if ((unsigned char)X < 2) site();"),
            "0-1, 256-257");
  EXPECT_EQ(threadsIn({256}, "if ((signed char)X < 0) site();"), "128-255");
}

TEST(ReachingThreads, JumpsTakeThreadsAway) {
  EXPECT_EQ(threadsIn({128}, "if (X >= 32) return; site();"), "0-31");
  EXPECT_EQ(threadsIn({128}, "if (X < 96) goto end; site(); end:;"), "96-127");
  EXPECT_EQ(threadsIn({128}, "switch (X / 32) { case 1: case 3: site(); "
                             "break; default: return; }"),
            "32-63, 96-127");
  EXPECT_EQ(threadsIn({128}, "do { if (X & 64) continue; site(); } while (0);"),
            "0-63");
}

TEST(ReachingThreads, ValuesTravelThroughObjectsAndLambdas) {
  EXPECT_EQ(threadsIn({128}, "Role role{int(X)}; if (role.leads) site();",
                      "struct Role { int warp; bool leads = warp == 2;"
                      "  DEVICE Role(int id) : warp(id >> 5) {} };"),
            "64-95");
  EXPECT_EQ(threadsIn({128}, "int warp = 0; [&] { warp = X / 32; }();"
                             "[=] { if (warp == 1) site(); }();"),
            "32-63");
  EXPECT_EQ(threadsIn({128}, "Owner owner{X < 32}; if (X % 2) return;",
                      "struct Owner { bool owns;"
                      "  DEVICE ~Owner() { if (owns) site(); } };"),
            "0-31");
}

TEST(ReachingThreads, LanesExchangeValues) {
  EXPECT_EQ(threadsIn({48, 2}, "if (shuffle(X / 32, 0) == 0) site();"),
            "0-31, 64-95");
  EXPECT_EQ(threadsIn({96}, "if (elected()) site();"), "0, 32, 64");
}

TEST(ReachingThreads, EachIterationIsJudgedAlone) {
  Site Turns = siteIn({128}, "for (int w = 0; w < 4; ++w)"
                             "  if (X / 32 == w) site();");
  EXPECT_EQ(Turns.Threads.str(), "0-127");
  EXPECT_FALSE(Turns.ThreadsAreExact);
}

TEST(Verdicts, ABlockWideUnknownHidesNothing) {
  EXPECT_EQ(statusIn({32, 4}, "if (BLOCK < n && X < 32) site();"),
            SiteStatus::Faulty);
  EXPECT_EQ(statusIn({128}, "if (BLOCK < n && X < 32) site();"),
            SiteStatus::Proved);
  EXPECT_EQ(statusIn({32, 4}, "while (*(volatile int *)data) {}"
                              "if (X < 32) site();"),
            SiteStatus::Faulty);
}

TEST(Verdicts, AnUnknownThatMayMakeItRightIsNoFault) {
  EXPECT_EQ(statusIn({32, 4}, "if (Y == n && X < 32) site();"),
            SiteStatus::Proved);
  EXPECT_EQ(statusIn({32, 4}, "if (data[Y] && X < 32) site();"),
            SiteStatus::Undecided);
  EXPECT_EQ(statusIn({128}, "int w = 0; unseen(&w); if (w == 0) site();"),
            SiteStatus::Undecided);
}

TEST(Verdicts, TestsOfOneUnknownStayRelated) {
  EXPECT_EQ(statusIn({128}, "if (n > 4 && X >= 32) return;"
                            "if (n == 7) site();"),
            SiteStatus::Proved);
}

// The conditions in such arithmetic double with each step, unless loosened.
TEST(Verdicts, ATileSchedulerStaysWithinTheBudgets) {
  std::string Steps = "int a = BLOCK, b = n;";
  for (int Step = 0; Step < 40; ++Step)
    Steps += "if (a % 7 < b) a = a / 3 + b; else b = b > 1 ? a / b : b + 1;";
  EXPECT_EQ(statusIn({128}, Steps + "if (a < b && X < 32) site();"),
            SiteStatus::Proved);
  EXPECT_EQ(statusIn({32, 4}, Steps + "if (a < b && X < 32) site();"),
            SiteStatus::Faulty);
}

TEST(Verdicts, ALoopEndsWithTheValuesOfItsWayOut) {
  const std::string Search =
      "int found = X;"
      "for (int i = 0;; ++i) {"
      "  found = data[found];"
      "  if (data[i]) { found = shuffle(found, 0); break; }";
  EXPECT_EQ(statusIn({32}, Search + "} if (found) site();"),
            SiteStatus::Proved);
  EXPECT_EQ(statusIn({32}, Search + "if (i == n) break; } if (found) site();"),
            SiteStatus::Undecided);
}

TEST(Verdicts, LoopsSettleUnderManyEarlyExits) {
  EXPECT_EQ(statusIn({32}, "for (int i = 0; i < n; ++i) {"
                           "  if (i + X >= data[0]) break;"
                           "  for (int x = 0, sum = 0; x < data[1]; ++x)"
                           "    for (int y = 0; y < 64; ++y) {"
                           "      if (y + data[2] >= n) break;"
                           "      sum += data[X + y];"
                           "    }"
                           "}"
                           "site();"),
            SiteStatus::Proved);
}

} // namespace
