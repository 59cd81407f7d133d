// Runs each kernel on a range of inputs, and prints its log.

#include "recording.cuh"
#include <array>
#include <cstdio>
#include <map>
#include <set>

struct run
{
  int n;
  unsigned m, blocks;
  //! data[thread] is `value` for this many threads, and 0 for the rest.
  unsigned filled;
  int value;
};

constexpr run runs[]{
    {0, 0, 1, 0, 0},
    {1, 1, 1, 1, 1},
    {2, 4, 2, 32, 1},
    {3, 2, 1, 1024, 1},
    {32, 32, 3, 128, 32},
    {4, 3, 4, 1024, -1},
    {-1, ~0u, 1, 1, 300},
    {128, 31, 2, 32, 300},
    {1000, 128, 1, 64, 2},
    {31, 256, 33, 32, -1},
    {5, 8, 1, 1024, 300},
    {64, 64, 1, 128, -1},
};

//! The first of each is the extent that the linter puts in the place of a run-time one.
constexpr unsigned widths[]{128, 32, 64, 48, 16, 96};
constexpr unsigned rows[]{4, 2, 1, 3, 8};

constexpr unsigned elected_lanes[]{0, 1, 5, 31};

using thread_set = std::array<unsigned, 32>;

void print_hexadecimal(const thread_set& threads)
{
  for (auto warp = threads.rbegin(); warp != threads.rend(); ++warp)
  {
    std::printf("%08x", *warp);
  }
  std::printf(" ");
}

//! Prints "kernel run elected_lane operation threads named unnamed objects users" for each execution of an operation.
//! `users` counts the pairs of a warp and an object.
//! Where the objects are lane masks, `named` is their union and `unnamed` the threads that lack their own bit.
void print_log(const std::vector<entry>& log, std::size_t kernel, std::size_t run, unsigned elected_lane)
{
  struct execution
  {
    thread_set threads{}, named{}, unnamed{};
    std::set<unsigned> objects;
    std::set<std::pair<unsigned, unsigned>> users;
  };
  std::map<std::pair<unsigned, unsigned>, execution> executions;
  for (const entry& event : log)
  {
    const unsigned warp = event.thread / 32;
    const unsigned own  = 1u << event.thread % 32;
    execution& same     = executions[{event.operation, event.iteration}];
    same.threads.at(warp) |= own;
    same.named.at(warp) |= event.object;
    same.unnamed.at(warp) |= own & ~event.object;
    same.objects.insert(event.object);
    same.users.emplace(warp, event.object);
  }
  for (const auto& [key, found] : executions)
  {
    std::printf("%zu %zu %u %u ", kernel, run, elected_lane, key.first);
    print_hexadecimal(found.threads);
    print_hexadecimal(found.named);
    print_hexadecimal(found.unnamed);
    std::printf("%zu %zu\n", found.objects.size(), found.users.size());
  }
}

int main()
{
  for (std::size_t kernel = 0; kernel < trial_count; ++kernel)
  {
    const trial& current = trials[kernel];
    for (std::size_t index = 0; index < (current.reads_inputs ? std::size(runs) : 1); ++index)
    {
      const run& next = runs[index];
      std::vector<int> data(next.filled, next.value);
      data.resize(1024);
      const inputs in{
          next.n, next.m, data.data(), next.blocks, widths[index % std::size(widths)], rows[index % std::size(rows)]};
      for (const unsigned lane : elected_lanes)
      {
        if (lane == 0 || current.varies_election)
        {
          print_log(execute(current.launch, in, lane), kernel, index, lane);
        }
      }
    }
  }
}
