// Runs each kernel on a range of inputs, and prints its log.

#include "recording.cuh"
#include <array>
#include <cstdio>
#include <map>
#include <set>

struct run
{
  int n;
  unsigned m, blocks, elected_lane;
  //! data[thread] is `value` for this many threads, and 0 for the rest.
  unsigned filled;
  int value;
};

constexpr run runs[]{
    {0, 0, 1, 0, 0, 0},
    {1, 1, 1, 0, 1, 1},
    {2, 4, 2, 0, 32, 1},
    {3, 2, 1, 0, 1024, 1},
    {32, 32, 3, 0, 128, 32},
    {4, 3, 4, 0, 1024, -1},
    {-1, ~0u, 1, 0, 1, 300},
    {128, 31, 2, 0, 32, 300},
    {1000, 128, 1, 0, 64, 2},
    {31, 256, 33, 0, 32, -1},
    {5, 8, 1, 5, 1024, 300},
    {64, 64, 1, 31, 128, -1},
};

//! Prints "kernel run elected_lane operation iteration threads objects" for each execution of an operation.
//! The threads are a hexadecimal set, and the objects a count.
void print_log(const std::vector<entry>& log, std::size_t kernel, std::size_t run, unsigned elected_lane)
{
  struct execution
  {
    std::array<unsigned, 32> warps{};
    std::set<unsigned> objects;
  };
  std::map<std::pair<unsigned, unsigned>, execution> executions;
  for (const entry& event : log)
  {
    execution& same = executions[{event.operation, event.iteration}];
    same.warps.at(event.thread / 32) |= 1u << event.thread % 32;
    same.objects.insert(event.object);
  }
  for (const auto& [key, found] : executions)
  {
    std::printf("%zu %zu %u %u %u ", kernel, run, elected_lane, key.first, key.second);
    for (auto warp = found.warps.rbegin(); warp != found.warps.rend(); ++warp)
    {
      std::printf("%08x", *warp);
    }
    std::printf(" %zu\n", found.objects.size());
  }
}

int main()
{
  for (std::size_t kernel = 0; kernel < trial_count; ++kernel)
  {
    for (std::size_t index = 0; index < (trials[kernel].varies ? std::size(runs) : 1); ++index)
    {
      const run& next = runs[index];
      std::vector<int> data(next.filled, next.value);
      data.resize(1024);
      const inputs in{next.n, next.m, data.data(), next.blocks};
      print_log(execute(trials[kernel].launch, in, next.elected_lane), kernel, index, next.elected_lane);
    }
  }
}
