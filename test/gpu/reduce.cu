// Reductions over groups and whole blocks agree with a left fold on the host.

#include "expected_groups.h"
#include "harness.cuh"
#include <cuda/functional>
#include <cuda_warp/reduce.cuh>
#include <numeric>
#include <random>

namespace
{
using cuda_warp::block_shape;
using cuda_warp::equal_groups;
using cuda_warp::launched_shape;
using cuda_warp::sized_groups;
using cuda_warp::whole_block;

// Back to back, so that a round which overwrote an earlier one's partial results would show.
constexpr unsigned rounds = 3;

//! The map x -> scale * x + shift. Composing them is associative but not commutative.
struct affine
{
  unsigned long long scale, shift;

  bool operator==(const affine& other) const
  {
    return scale == other.scale && shift == other.shift;
  }
};

struct compose
{
  __host__ __device__ affine operator()(affine first, affine second) const
  {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};

template <class T>
struct outcome
{
  bool held;
  T value;
};

template <class Layout, class Shape, unsigned Count, class T, class Operator>
__global__ void reduce_rounds(const T* input, outcome<T>* outcomes, Operator op)
{
  __shared__ cuda_warp::group_storage<Layout, Shape, T> storage;
  cuda_warp::group group(storage);
  for (unsigned round = 0; round < rounds; ++round)
  {
    const unsigned own = round * cuda_warp::thread_count() + cuda_warp::thread_id();
    T items[Count];
    for (unsigned index = 0; index < Count; ++index)
    {
      items[index] = input[own * Count + index];
    }
    if (const auto result = cuda_warp::reduce(group, items, op))
    {
      outcomes[own] = {true, *result};
    }
  }
}

//! Values whose reduction is exact in any bracketing, and does not collapse to all zeros or all ones.
template <class T, class Operator>
T make_item(std::mt19937& random)
{
  const bool rare = random() % 48 == 0;
  if constexpr (std::is_same_v<T, affine>)
  {
    return {random() | 1, random()};
  }
  else if constexpr (std::is_same_v<Operator, cuda::std::multiplies<>> && std::is_floating_point_v<T>)
  {
    return (random() % 2 == 0 ? 1 : -1) * (rare ? 2 : 1);
  }
  else if constexpr (std::is_same_v<Operator, cuda::std::multiplies<>>)
  {
    return random() | 1;
  }
  else if constexpr (std::is_same_v<Operator, cuda::std::bit_or<>>)
  {
    return rare ? T{1} << random() % 32 : 0;
  }
  else if constexpr (std::is_same_v<Operator, cuda::std::bit_and<>>)
  {
    return ~make_item<T, cuda::std::bit_or<>>(random);
  }
  else
  {
    return static_cast<T>(static_cast<int>(random() % 4001) - 2000);
  }
}

template <class Layout, class T, unsigned Count, class Declared = launched_shape, class Shape, class Operator>
void check(Shape shape, Operator op, const char* what)
{
  if constexpr (Layout::min_warps <= Shape::max_warps)
  {
    constexpr unsigned threads = cuda_warp::threads_in(Shape::extents());
    std::mt19937 random(threads);
    std::vector<T> items(std::size_t{rounds} * threads * Count);
    std::generate(items.begin(), items.end(), [&] {
      return make_item<T, Operator>(random);
    });

    const device_buffer<T> input(items);
    const device_buffer<outcome<T>> buffer(std::size_t{rounds} * threads);
    reduce_rounds<Layout, Declared, Count><<<1, dims(shape)>>>(input.data(), buffer.data(), op);
    std::vector<outcome<T>> outcomes = buffer.read();

    const std::string where = name_of(Shape::extents());
    for (unsigned round = 0; round < rounds; ++round)
    {
      for (const expected_group group : expected_groups<Layout>(threads))
      {
        const std::size_t root = round * threads + group.first_thread;
        const T* first         = &items[root * Count];
        const T expected       = std::accumulate(first + 1, first + std::size_t{group.threads} * Count, *first, op);
        expect(outcomes[root].held && outcomes[root].value == expected, where, what);
        outcomes[root].held = false;
      }
    }
    for (const outcome<T>& other : outcomes)
    {
      expect(!other.held, where, "only a root holds a result");
    }
  }
}

template <class Layout, class Shape>
void check_operators(Shape shape)
{
  check<Layout, int, 1>(shape, cuda::std::plus<>{}, "int sum");
  check<Layout, long long, 3>(shape, cuda::std::plus<>{}, "long long sum");
  check<Layout, float, 4>(shape, cuda::std::plus<>{}, "float sum");
  check<Layout, unsigned, 2>(shape, cuda::std::multiplies<>{}, "unsigned product");
  check<Layout, double, 1>(shape, cuda::std::multiplies<>{}, "double product");
  check<Layout, int, 1>(shape, cuda::minimum<>{}, "int min");
  check<Layout, double, 2>(shape, cuda::minimum<>{}, "double min");
  check<Layout, short, 2>(shape, cuda::maximum<>{}, "short max");
  check<Layout, float, 1>(shape, cuda::maximum<>{}, "float max");
  check<Layout, unsigned, 1>(shape, cuda::std::bit_and<>{}, "and");
  check<Layout, unsigned, 1>(shape, cuda::std::bit_or<>{}, "or");
  check<Layout, unsigned long long, 2>(shape, cuda::std::bit_xor<>{}, "xor");
}
} // namespace

int main()
{
  require_gpu();
  for_each_shape([](auto shape) {
    check<equal_groups<1>, affine, 1>(shape, compose{}, "order within single warps");
    check<equal_groups<3>, affine, 2>(shape, compose{}, "order within equal groups");
    check<sized_groups<1, 2>, affine, 2>(shape, compose{}, "order within unequal groups");
    check<whole_block, affine, 3>(shape, compose{}, "order within the block");
  });
  check_operators<equal_groups<2>>(block_shape<32, 5>{});
  check_operators<equal_groups<2>>(block_shape<5, 7, 3>{});
  check_operators<whole_block>(block_shape<33>{});
  check_operators<whole_block>(block_shape<1024>{});
  check<sized_groups<3, 1>, int, 2, block_shape<16, 8>>(block_shape<16, 8>{}, cuda::std::plus<>{}, "declared groups");
  check<whole_block, float, 2, block_shape<48>>(block_shape<48>{}, cuda::std::plus<>{}, "declared block");
  return finish();
}
