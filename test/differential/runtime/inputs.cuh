// What every build of a generated kernel shares.

#ifndef CUDA_WARP_TEST_INPUTS_CUH
#define CUDA_WARP_TEST_INPUTS_CUH

//! What the linter cannot know about a launch.
struct inputs
{
  int n;
  unsigned m;
  const int* data;
  //! Only the last block is recorded.
  unsigned blocks;
  //! For a block with a run-time extent.
  unsigned width, rows;
};

//! Overwrites one element of `in.data`, wherever that lies.
void set_data(inputs in, int index, int value);

#define SAME(value) (value)

#endif // CUDA_WARP_TEST_INPUTS_CUH
