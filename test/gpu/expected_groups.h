// Deals threads out to groups one by one, without the library's arithmetic.

#ifndef CUDA_WARP_TEST_EXPECTED_GROUPS_H
#define CUDA_WARP_TEST_EXPECTED_GROUPS_H

#include <algorithm>
#include <cuda_warp/group_layout.cuh>
#include <vector>

struct expected_group
{
  unsigned first_thread, threads, warps;
};

template <unsigned Warps>
std::vector<unsigned> group_sizes(cuda_warp::equal_groups<Warps>, unsigned /*block_warps*/)
{
  return std::vector<unsigned>(32, Warps);
}

template <unsigned... Warps>
std::vector<unsigned> group_sizes(cuda_warp::sized_groups<Warps...>, unsigned /*block_warps*/)
{
  return {Warps...};
}

inline std::vector<unsigned> group_sizes(cuda_warp::whole_block, unsigned block_warps)
{
  return {block_warps};
}

template <class Layout>
std::vector<expected_group> expected_groups(unsigned block_threads)
{
  const unsigned block_warps = (block_threads + 31) / 32;
  std::vector<expected_group> groups;
  unsigned first = 0;
  for (const unsigned warps : group_sizes(Layout{}, block_warps))
  {
    if (first / 32 + warps <= block_warps)
    {
      groups.push_back({first, std::min(32 * warps, block_threads - first), warps});
    }
    first += 32 * warps;
  }
  return groups;
}

#endif // CUDA_WARP_TEST_EXPECTED_GROUPS_H
