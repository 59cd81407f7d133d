// Streams words through pipelines between threads and copies, in one block and across a cluster.
// One party or another dawdles in each round, so that a stage handed over too early shows as wrong words.

#include "harness.cuh"
#include <cuda_warp/load.cuh>
#include <numeric>

namespace
{
using namespace cuda_warp;

constexpr unsigned part_words = 100;
constexpr unsigned max_groups = 3;
constexpr unsigned grid       = 4;

template <unsigned Blocks>
struct alignas(16) message
{
  static constexpr unsigned words = (1 + Blocks) * part_words;

  unsigned own[part_words];
  unsigned common[Blocks][part_words];
};

// Which part of the input a block finds at `part` of its message: first its own, then one from each block.
__host__ __device__ unsigned source_of(unsigned block, unsigned blocks, unsigned round, unsigned part)
{
  const unsigned sender = part == 0 ? block : block / blocks * blocks + part - 1;
  return ((round * grid + sender) * 2 + (part == 0 ? 0 : 1)) * part_words;
}

__device__ void dawdle(unsigned round)
{
  __nanosleep((round / 4 + blockIdx.x + warp_id()) % 3 == 0 ? 2000 : 0);
}

template <class Producer, class Ring, class Group>
__device__ void produce(Ring& ring, const Group& team, const unsigned* in, unsigned round)
{
  auto& stage            = ring.producer_acquire();
  const unsigned* own    = in + source_of(blockIdx.x, 1, round, 0);
  const unsigned* common = in + source_of(blockIdx.x, 1, round, 1);
  dawdle(round);
  if constexpr (Producer::is_copy)
  {
    load(ring, stage.own, own);
    if constexpr (Ring::blocks == 1)
    {
      load(ring, stage.common, common);
    }
    else
    {
      load_multicast(ring, stage.common, common);
    }
  }
  else
  {
    for (unsigned word = team.thread_rank(); word < part_words; word += team.thread_count())
    {
      stage.own[word]       = own[word];
      stage.common[0][word] = common[word];
    }
  }
  ring.producer_commit();
}

// Holds each stage until the next has come, where the ring is long enough.
template <class Consumer, bool Lags, class Ring, class Group>
__device__ void consume(Ring& ring, const Group& team, message<Ring::blocks>* out, unsigned round)
{
  namespace ptx     = cuda::ptx;
  const auto& stage = ring.consumer_wait();
  dawdle(round);
  if constexpr (Consumer::is_copy)
  {
    if (elect_one(team))
    {
      ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, &stage, sizeof stage);
      ptx::cp_async_bulk_commit_group();
    }
  }
  else
  {
    for (unsigned word = team.thread_rank(); word < part_words; word += team.thread_count())
    {
      out->own[word] = stage.own[word];
      for (unsigned block = 0; block < Ring::blocks; ++block)
      {
        out->common[block][word] = stage.common[block][word];
      }
    }
  }
  if (!Lags || round > 0)
  {
    ring.template consumer_release<Lags && Consumer::is_copy ? 1 : 0>();
  }
}

template <class Layout, class Producer, class Consumer, unsigned Stages, unsigned Blocks>
__global__ void __cluster_dims__(Blocks, 1, 1) stream(const unsigned* in, message<Blocks>* out, unsigned rounds)
{
  __shared__ group_storage<Layout> groups;
  __shared__ pipeline_storage<message<Blocks>, Stages, Producer, Consumer, Blocks> storage;
  const group team(groups);

  // A first pipeline, which leaves the barriers in other phases, to show that joined storage can be used again.
  // It copies nothing, because racecheck loses track of a copy whose barrier is initialised again.
  pipeline earlier(storage, team);
  if (Producer::has(team.rank()))
  {
    (void) earlier.producer_acquire();
    earlier.producer_commit();
  }
  if (Consumer::has(team.rank()))
  {
    (void) earlier.consumer_wait();
    earlier.consumer_release();
  }
  earlier.join();

  pipeline ring(storage, team);
  for (unsigned round = 0; round < rounds; ++round)
  {
    if (Producer::has(team.rank()))
    {
      produce<Producer>(ring, team, in, round);
    }
    if (Consumer::has(team.rank()))
    {
      consume<Consumer, (Stages > 1)>(ring, team, &out[(round * grid + blockIdx.x) * max_groups + team.rank()], round);
    }
  }
  if (Stages > 1 && rounds > 0 && Consumer::has(team.rank()))
  {
    ring.consumer_release();
  }
}

template <class Layout, class Producer, class Consumer, unsigned Stages, unsigned Blocks = 1, class Shape>
void check(Shape shape, unsigned rounds, const char* what)
{
  if constexpr (Producer::template fits<Layout>(Shape::max_warps) && Consumer::template fits<Layout>(Shape::max_warps)
                && Layout::min_warps <= Shape::max_warps)
  {
    std::vector<unsigned> words(source_of(0, 1, rounds + 1, 0));
    std::iota(words.begin(), words.end(), 1);
    const device_buffer<unsigned> in(words);
    const device_buffer<message<Blocks>> out(std::size_t{rounds + 1} * grid * max_groups);
    stream<Layout, Producer, Consumer, Stages, Blocks><<<grid, dims(shape)>>>(in.data(), out.data(), rounds);

    const std::vector<message<Blocks>> received = out.read();
    for (unsigned index = 0; index < received.size(); ++index)
    {
      const unsigned round = index / max_groups / grid;
      const bool is_sent   = round < rounds && Consumer::has(index % max_groups);
      bool is_right        = true;
      for (unsigned word = 0; word < message<Blocks>::words; ++word)
      {
        const unsigned part  = word / part_words;
        const unsigned* got  = part == 0 ? received[index].own : received[index].common[part - 1];
        const unsigned first = source_of(index / max_groups % grid, Blocks, round, part);
        is_right &= got[word % part_words] == (is_sent ? words[first + word % part_words] : 0);
      }
      expect(is_right, name_of(Shape::extents()) + ", round " + std::to_string(round), what);
    }
  }
}

template <class Shape>
void check_sides(Shape shape, unsigned rounds)
{
  using uneven = sized_groups<1, 2, 1>;
  check<whole_block, by_copy<0>, by_threads<0>, 2>(shape, rounds, "one group on both sides");
  check<equal_groups<1>, by_threads<1>, by_threads<0>, 1>(shape, rounds, "threads to threads");
  check<uneven, by_copy<1>, by_threads<0, 2>, 3>(shape, rounds, "copies to two groups");
  check<uneven, by_threads<1>, by_copy<2>, 3>(shape, rounds, "threads to copies");
  check<equal_groups<1>, by_copy<0>, by_copy<1>, 2, 2>(shape, rounds, "multicast to copies");
  check<uneven, by_copy<0>, by_threads<1, 2>, 3, 4>(shape, rounds, "multicast to two groups");
}
} // namespace

int main()
{
  require_gpu(9);
  for_each_shape([](auto shape) {
    check_sides(shape, 14);
  });
  check_sides(block_shape<32, 4>{}, 0);
  check_sides(block_shape<32, 4>{}, 1);
  return finish();
}
