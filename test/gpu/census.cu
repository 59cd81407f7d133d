// Every thread records where the library and the hardware say it is. Prints a table per block shape,
// which also shows the lanes that the x-only rule `threadIdx.x / 32 == 0` takes for "warp 0".

#include "harness.cuh"
#include <algorithm>
#include <cuda/ptx>
#include <map>

namespace
{
struct record
{
  unsigned thread, warp, lane, warpgroup, threads, warps, lanes, lane_mask;
  unsigned hardware_lane, active_mask, hardware_warp_size;
  bool leads_warp, leads_block, x_only_selects;
  long long clock;
};

// Records are filed by position, in a grid with a margin, so that the formula under test plays no part.
constexpr unsigned margin    = 2;
constexpr unsigned untouched = ~0u;

template <class Shape>
__global__ void census(record* records)
{
  const unsigned active_mask = __activemask();
  const long long clock      = clock64();
  const Shape shape{};

  const unsigned row = (threadIdx.x + 1) * (blockDim.y + margin) + threadIdx.y + 1;
  record& own        = records[row * (blockDim.z + margin) + threadIdx.z + 1];

  own.thread             = cuda_warp::thread_id(shape);
  own.warp               = cuda_warp::warp_id(shape);
  own.lane               = cuda_warp::lane_id(shape);
  own.warpgroup          = cuda_warp::warpgroup_id(shape);
  own.threads            = cuda_warp::thread_count(shape);
  own.warps              = cuda_warp::warp_count(shape);
  own.lanes              = cuda_warp::lane_count(shape);
  own.lane_mask          = cuda_warp::lane_mask(shape);
  own.leads_warp         = cuda_warp::is_warp_leader(shape);
  own.leads_block        = cuda_warp::is_block_leader(shape);
  own.hardware_lane      = cuda::ptx::get_sreg_laneid();
  own.active_mask        = active_mask;
  own.hardware_warp_size = warpSize;
  own.x_only_selects     = threadIdx.x / 32 == 0;
  own.clock              = clock;
}

//! Returns the block's records with x varying fastest, and checks the margin.
template <class Shape, class Declared>
std::vector<record> take_census()
{
  constexpr cuda_warp::xyz block = Shape::extents();
  const device_buffer<record> buffer(cuda_warp::threads_in({block.x + margin, block.y + margin, block.z + margin}),
                                     0xff);
  census<Declared><<<1, dims(Shape{})>>>(buffer.data());
  const std::vector<record> grid = buffer.read();

  std::vector<record> records;
  for (unsigned z = 1; z <= block.z; ++z)
  {
    for (unsigned y = 1; y <= block.y; ++y)
    {
      for (unsigned x = 1; x <= block.x; ++x)
      {
        records.push_back(grid[(x * (block.y + margin) + y) * (block.z + margin) + z]);
      }
    }
  }
  const std::size_t written = std::count_if(grid.begin(), grid.end(), [](const record& entry) {
    return entry.thread != untouched;
  });
  expect(written == records.size(), name_of(block), "nothing is written outside the block");
  return records;
}

void check(const std::vector<record>& records, const std::string& shape, unsigned width)
{
  const unsigned threads = records.size();
  for (unsigned id = 0; id < threads; ++id)
  {
    const record& own       = records[id];
    const unsigned first    = id - id % width;
    const std::string where = shape + ", thread " + std::to_string(id);
    expect(own.hardware_warp_size == width && width == cuda_warp::warp_size, where, "warp size");
    expect(own.thread == id && own.warp == id / width && own.warpgroup == id / (4 * width), where, "ids");
    expect(own.lane == id % width && own.lane == own.hardware_lane, where, "lane_id() is %laneid");
    expect(own.threads == threads && own.warps == (threads + width - 1) / width, where, "counts");
    expect(own.lanes == std::min(width, threads - first), where, "lane_count()");
    expect(own.lane_mask == own.active_mask, where, "lane_mask() is __activemask()");
    expect(own.leads_warp == (id == first) && own.leads_block == (id == 0), where, "leaders");
    // A warp reads the clock in one instruction.
    expect(own.clock == records[first].clock, where, "the lanes of a warp run together");
  }
}

//! Prints the table, and returns the lanes of each warp that the x-only rule selects.
std::vector<unsigned> tabulate(const std::vector<record>& records, const std::string& shape)
{
  std::vector<unsigned> selected(records[0].warps);
  for (const record& own : records)
  {
    selected.at(own.warp) |= static_cast<unsigned>(own.x_only_selects) << own.hardware_lane;
  }

  std::printf("%s\n  warp  threads    active    x-only    clock\n", shape.c_str());
  for (const record& own : records)
  {
    if (own.leads_warp)
    {
      std::printf("  %4u  %4u-%-4u  %08x  %08x  %+5lld\n",
                  own.warp,
                  own.thread,
                  own.thread + own.lanes - 1,
                  own.active_mask,
                  selected[own.warp],
                  own.clock - records[0].clock);
    }
  }
  return selected;
}

std::vector<unsigned> expected_x_only_lanes(const std::string& shape, std::size_t warps)
{
  constexpr unsigned all = ~0u;
  const std::map<std::string, std::vector<unsigned>> beyond_warp_0{
      {"32x4x1", {all, all, all, all}},
      {"16x8x1", {all, all, all, all}},
      {"1x128x1", {all, all, all, all}},
      {"8x4x2", {all, all}},
      {"64x2x1", {all, 0, all}},
      {"48x2x1", {all, 0xffff0000, 0x0000ffff}},
      {"5x7x3", {all, all, all, 0x1ff}},
  };
  std::vector<unsigned> lanes = beyond_warp_0.count(shape) != 0 ? beyond_warp_0.at(shape) : std::vector{all};
  lanes.resize(warps);
  return lanes;
}
} // namespace

int main()
{
  const cudaDeviceProp gpu = require_gpu();
  std::printf("%s, sm_%d%d, warp size %d\n", gpu.name, gpu.major, gpu.minor, gpu.warpSize);
  for_each_shape([&](auto shape) {
    using shape_type       = decltype(shape);
    const std::string name = name_of(shape_type::extents());
    const auto records     = take_census<shape_type, cuda_warp::launched_shape>();
    check(records, name, gpu.warpSize);
    check(take_census<shape_type, shape_type>(), name + " declared", gpu.warpSize);

    const std::vector<unsigned> selected = tabulate(records, name);
    expect(selected == expected_x_only_lanes(name, selected.size()), name, "lanes of the x-only rule");
  });
  return finish();
}
