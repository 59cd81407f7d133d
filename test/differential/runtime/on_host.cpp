#include "on_host.h"

namespace
{
//! For each cross-lane call in turn, one value for each lane.
using offers = std::vector<std::vector<unsigned>>;

struct warp_state
{
  offers before, now;
  unsigned first_thread = 0, lanes = 0, lane = 0, calls = 0;
};

warp_state warp;
unsigned preferred_lane = 0;
std::vector<entry> entries;
} // namespace

void record(unsigned operation, unsigned iteration, unsigned object)
{
  entries.push_back({operation, iteration, object, warp.first_thread + warp.lane});
}

unsigned lane_register()
{
  return warp.lane;
}

bool elect()
{
  return warp.lane == preferred_lane % warp.lanes;
}

const std::vector<unsigned>& exchange(unsigned value)
{
  const unsigned call = warp.calls++;
  for (offers* table : {&warp.before, &warp.now})
  {
    table->resize(max<std::size_t>(table->size(), call + 1), std::vector<unsigned>(warp.lanes));
  }
  warp.now[call][warp.lane] = value;
  return warp.before[call];
}

void run_block(kernel_function kernel, dim3 shape, inputs in, int known)
{
  blockDim               = shape;
  blockIdx               = {in.blocks - 1};
  const unsigned threads = shape.x * shape.y * shape.z;
  for (unsigned first = 0; first < threads; first += 32)
  {
    warp                       = {{}, {}, first, min(32u, threads - first)};
    const std::size_t recorded = entries.size();
    do
    {
      entries.resize(recorded);
      warp.before = warp.now;
      warp.now.clear();
      for (warp.lane = 0; warp.lane < warp.lanes; ++warp.lane)
      {
        const unsigned thread = first + warp.lane;
        threadIdx             = {thread % shape.x, thread / shape.x % shape.y, thread / (shape.x * shape.y)};
        warp.calls            = 0;
        kernel(in.n, in.m, in.data, known);
      }
    } while (warp.now != warp.before);
  }
}

void set_data(inputs in, int index, int value)
{
  const_cast<int*>(in.data)[index] = value;
}

std::vector<entry> execute(launcher launch, inputs in, unsigned elected_lane)
{
  entries.clear();
  preferred_lane = elected_lane;
  launch(in);
  return entries;
}
