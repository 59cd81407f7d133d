// Enumerates every thread of each shape on the host, with no CUDA header in sight.

#include "expected_groups.h"
#include "shapes.h"
#include <cuda_warp/cursor.cuh>
#include <gtest/gtest.h>

namespace
{
using namespace cuda_warp;

static_assert(linear_id({4, 6, 2}, {5, 7, 3}) == 104);
static_assert(warps_in({48, 1, 1}) == 2 && lane_mask_of(1, {48, 1, 1}) == 0xffff);

void check_threads(xyz block)
{
  SCOPED_TRACE(name_of(block));
  std::vector<unsigned> masks;
  std::vector<unsigned> lanes;
  unsigned id = 0;
  for (unsigned z = 0; z < block.z; ++z)
  {
    for (unsigned y = 0; y < block.y; ++y)
    {
      for (unsigned x = 0; x < block.x; ++x, ++id)
      {
        if (lanes.empty() || lanes.back() == 32)
        {
          masks.push_back(0);
          lanes.push_back(0);
        }
        ASSERT_EQ(linear_id({x, y, z}, block), id);
        ASSERT_EQ(warp_of(id), lanes.size() - 1);
        ASSERT_EQ(lane_of(id), lanes.back());
        ASSERT_EQ(warpgroup_of(id), (lanes.size() - 1) / 4);
        masks.back() |= 1u << lanes.back()++;
      }
    }
  }

  EXPECT_EQ(threads_in(block), id);
  ASSERT_EQ(warps_in(block), masks.size());
  for (unsigned warp = 0; warp < masks.size(); ++warp)
  {
    EXPECT_EQ(lanes_in(warp, block), lanes[warp]);
    EXPECT_EQ(lane_mask_of(warp, block), masks[warp]);
  }
}

template <class Layout>
void check_groups()
{
  for (unsigned threads = (Layout::min_warps - 1) * 32 + 1; threads <= max_block_threads; ++threads)
  {
    SCOPED_TRACE(threads);
    const xyz block{threads, 1, 1};
    const std::vector<expected_group> groups = expected_groups<Layout>(threads);
    ASSERT_EQ(Layout::count(warps_in(block)), groups.size());

    unsigned warp = 0;
    for (unsigned rank = 0; rank < groups.size(); ++rank)
    {
      ASSERT_EQ(Layout::first_warp(rank) * 32, groups[rank].first_thread);
      ASSERT_EQ(Layout::size(rank, warps_in(block)), groups[rank].warps);
      ASSERT_EQ(threads_in_group<Layout>(rank, block), groups[rank].threads);
      for (unsigned unit = 0; unit < groups[rank].warps; ++unit)
      {
        ASSERT_EQ(Layout::rank_of(warp++), rank);
      }
    }
    for (; warp < warps_in(block); ++warp)
    {
      ASSERT_EQ(Layout::rank_of(warp), groups.size());
    }
  }
}

TEST(Indices, FollowTheOrderOfThreadsInEveryTestedShape)
{
  for_each_shape([](auto shape) {
    check_threads(shape.extents());
    EXPECT_EQ(shape.max_warps, warps_in(shape.extents()));
  });
}

TEST(Indices, HoldInTheSmallestAndDeepestBlocks)
{
  check_threads({1, 1, 1});
  check_threads({1, 16, 64});
}

TEST(Groups, EqualSizesFillEveryBlockSize)
{
  check_groups<equal_groups<1>>();
  check_groups<equal_groups<3>>();
  check_groups<equal_groups<4>>();
  check_groups<equal_groups<32>>();
}

TEST(Groups, UnequalSizesFillEveryBlockSize)
{
  check_groups<sized_groups<2>>();
  check_groups<sized_groups<4, 1, 2>>();
  check_groups<sized_groups<1, 30, 1>>();
}

TEST(Groups, TheWholeBlockIsOneGroup)
{
  check_groups<whole_block>();
}

template <unsigned Stages>
void check_cursor(unsigned first_lap)
{
  const cursor<Stages> start{0, first_lap};
  cursor<Stages> place = start;
  for (unsigned step = 0; step < 5 * Stages; ++step, place.advance())
  {
    EXPECT_EQ(place.stage, step % Stages);
    EXPECT_EQ(place.lap, first_lap + step / Stages);
    EXPECT_EQ(place.steps_from(start), step);
  }
}

TEST(Cursor, GoesRoundTheRingEvenWhereTheLapOverflows)
{
  for (const unsigned first_lap : {0u, ~0u - 1})
  {
    check_cursor<1>(first_lap);
    check_cursor<3>(first_lap);
    check_cursor<4>(first_lap);
  }
}
} // namespace
