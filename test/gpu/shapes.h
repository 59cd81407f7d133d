// The block shapes that the library is tested on.

#ifndef CUDA_WARP_TEST_SHAPES_H
#define CUDA_WARP_TEST_SHAPES_H

#include <cuda_warp/linear.cuh>
#include <string>

template <class Function>
void for_each_shape(Function function)
{
  using cuda_warp::block_shape;
  function(block_shape<32>{});
  function(block_shape<33>{});
  function(block_shape<48>{});
  function(block_shape<64>{});
  function(block_shape<256>{});
  function(block_shape<1024>{});
  function(block_shape<32, 4>{});
  function(block_shape<16, 8>{});
  function(block_shape<1, 128>{});
  function(block_shape<48, 2>{});
  function(block_shape<64, 2>{});
  function(block_shape<8, 4, 2>{});
  function(block_shape<5, 7, 3>{});
}

inline std::string name_of(cuda_warp::xyz block)
{
  return std::to_string(block.x) + "x" + std::to_string(block.y) + "x" + std::to_string(block.z);
}

#endif // CUDA_WARP_TEST_SHAPES_H
