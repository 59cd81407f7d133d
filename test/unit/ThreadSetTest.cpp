#include "analysis/domain/ThreadSet.h"
#include <gtest/gtest.h>

using namespace cuda_warp;

TEST(ThreadSet, RangesCrossWarps) {
  ThreadSet Set = ThreadSet::range(16, 80);
  EXPECT_EQ(Set.size(), 64u);
  EXPECT_EQ(Set.warpCount(), 3u);
  EXPECT_EQ(Set.lanesOf(0), 0xffff0000u);
  EXPECT_EQ(Set.lanesOf(2), 0x0000ffffu);
  EXPECT_EQ(ThreadSet::range(0, MaxThreads).size(), MaxThreads);
}

TEST(ThreadSet, PrintsRuns) {
  ThreadSet Set = ThreadSet::range(0, 32) | ThreadSet::range(1023, 1024);
  EXPECT_EQ(Set.str(), "0-31, 1023");
  EXPECT_EQ(ThreadSet().str(), "");
}

TEST(ThreadSet, RoundsUpToAlignedUnits) {
  ThreadSet Set = ThreadSet::range(130, 131);
  EXPECT_EQ(Set.roundedUpTo(WarpSize).str(), "128-159");
  EXPECT_EQ(Set.roundedUpTo(WarpgroupSize).str(), "128-255");
}

TEST(BlockShape, RejectsWhatNoGpuLaunches) {
  EXPECT_TRUE((BlockShape{32, 32, 1}).isLaunchable());
  EXPECT_FALSE((BlockShape{32, 33, 1}).isLaunchable());
  EXPECT_FALSE((BlockShape{1, 1, 65}).isLaunchable());
  EXPECT_FALSE((BlockShape{65536, 65536, 1}).isLaunchable());
  EXPECT_FALSE((BlockShape{0, 1, 1}).isLaunchable());
}
