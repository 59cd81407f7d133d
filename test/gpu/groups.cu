// Groups know their place, synchronise apart from each other, elect one thread, and dispatch on constants.

#include "expected_groups.h"
#include "harness.cuh"
#include <algorithm>
#include <cuda_warp/dispatch.cuh>
#include <cuda_warp/elect.cuh>

namespace
{
using cuda_warp::block_shape;
using cuda_warp::equal_groups;
using cuda_warp::launched_shape;
using cuda_warp::sized_groups;

struct record
{
  bool valid, root, elected, elected_again;
  unsigned count, rank, units, unit_rank, threads, thread_rank, lane_mask;
  unsigned stale_reads, calls, static_rank, static_units;
  bool took_first_role;
};

// Groups run different numbers of rounds, which would hang on a barrier that they shared.
template <class Group>
__device__ unsigned count_stale_reads(const Group& group, unsigned* mailboxes)
{
  const unsigned own    = cuda_warp::thread_id();
  const unsigned mirror = own - group.thread_rank() + (group.thread_count() - 1 - group.thread_rank());
  unsigned stale        = 0;
  for (unsigned round = 0; round < 2 + group.rank() % 3; ++round)
  {
    mailboxes[own] = own * 8 + round;
    group.sync();
    stale += mailboxes[mirror] != mirror * 8 + round ? 1 : 0;
    group.sync();
  }
  return stale;
}

template <class Layout, class Shape>
__global__ void describe(record* records)
{
  __shared__ cuda_warp::group_storage<Layout, Shape> storage;
  __shared__ unsigned mailboxes[cuda_warp::max_block_threads];
  record& own = records[cuda_warp::thread_id()];

  // A first split, to show that joined storage can be used again.
  cuda_warp::group earlier(storage);
  earlier.sync();
  earlier.join();

  const cuda_warp::group group(storage);
  own.valid     = group.is_valid();
  own.root      = group.is_root();
  own.count     = group.count();
  own.rank      = group.rank();
  own.lane_mask = group.lane_mask();
  own.elected   = cuda_warp::elect_one(group);
  if (group.is_valid())
  {
    own.units       = group.unit_count();
    own.unit_rank   = group.unit_rank();
    own.threads     = group.thread_count();
    own.thread_rank = group.thread_rank();
    own.stale_reads = count_stale_reads(group, mailboxes);
  }

  own.elected_again = cuda_warp::elect_one(group);

  cuda_warp::dispatch(group, [&](auto rank, auto units) {
    static_assert(rank < Shape::max_warps && units >= 1);
    if constexpr (rank == 0)
    {
      own.took_first_role = true;
    }
    ++own.calls;
    own.static_rank  = rank;
    own.static_units = units;
  });
}

void check_member(const record& own, unsigned rank, expected_group group, unsigned index, const std::string& where)
{
  const unsigned lanes = std::min(32u, group.threads - index / 32 * 32);
  expect(own.valid && own.rank == rank && own.root == (index == 0), where, "rank and root");
  expect(own.units == group.warps && own.unit_rank == index / 32, where, "units");
  expect(own.threads == group.threads && own.thread_rank == index, where, "threads");
  expect(own.lane_mask == (1ull << lanes) - 1, where, "lane mask");
  expect(own.stale_reads == 0, where, "sync() orders memory");
  expect(own.calls == 1 && own.static_rank == rank && own.static_units == group.warps, where, "dispatch");
  expect(own.took_first_role == (rank == 0), where, "if constexpr on the rank");
}

template <class Layout, class Declared = launched_shape, class Shape>
void check(Shape shape)
{
  if constexpr (Layout::min_warps <= Shape::max_warps)
  {
    constexpr unsigned threads = cuda_warp::threads_in(Shape::extents());
    const device_buffer<record> buffer(threads);
    describe<Layout, Declared><<<1, dims(shape)>>>(buffer.data());
    const std::vector<record> records        = buffer.read();
    const std::vector<expected_group> groups = expected_groups<Layout>(threads);

    for (const expected_group& group : groups)
    {
      const auto first      = records.begin() + group.first_thread;
      const auto is_elected = [](const record& own) {
        return own.elected;
      };
      expect(std::count_if(first, first + group.threads, is_elected) == 1, name_of(Shape::extents()), "one is elected");
    }

    unsigned rank = 0;
    for (unsigned id = 0; id < threads; ++id)
    {
      const record& own       = records[id];
      const std::string where = name_of(Shape::extents()) + ", thread " + std::to_string(id);
      if (rank < groups.size() && id == groups[rank].first_thread + groups[rank].threads)
      {
        ++rank;
      }
      expect(own.elected == own.elected_again && (own.valid || !own.elected), where, "the election repeats");
      expect(own.count == groups.size(), where, "count");
      if (rank < groups.size())
      {
        check_member(own, rank, groups[rank], id - groups[rank].first_thread, where);
      }
      else
      {
        expect(!own.valid && !own.root && own.rank == rank && own.lane_mask == 0 && own.calls == 0, where, "left over");
      }
    }
  }
}

template <class Layout, class Shape>
void check_declared(Shape shape)
{
  check<Layout, Shape>(shape);
}
} // namespace

int main()
{
  require_gpu();
  for_each_shape([](auto shape) {
    check<equal_groups<1>>(shape);
    check<equal_groups<2>>(shape);
    check<equal_groups<3>>(shape);
    check<sized_groups<1, 2>>(shape);
    check<sized_groups<4, 1, 2>>(shape);
  });
  check_declared<equal_groups<2>>(block_shape<32, 5>{});
  check_declared<sized_groups<1, 3>>(block_shape<5, 7, 3>{});
  check_declared<cuda_warp::whole_block>(block_shape<48>{});
  return finish();
}
