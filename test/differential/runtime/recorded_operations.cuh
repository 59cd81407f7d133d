// The operations as execution sees them: entries in a log, numbered as OPERATIONS in contracts.py.

#ifndef CUDA_WARP_TEST_RECORDED_OPERATIONS_CUH
#define CUDA_WARP_TEST_RECORDED_OPERATIONS_CUH

__device__ void record(unsigned operation, unsigned iteration, unsigned object);

__device__ inline void allocate(unsigned iteration)
{
  record(0, iteration, 0);
}

__device__ inline void deallocate(unsigned iteration)
{
  record(1, iteration, 0);
}

__device__ inline void shift(unsigned iteration)
{
  record(2, iteration, 0);
}

__device__ inline void initialise(unsigned iteration, unsigned object)
{
  record(3, iteration, object);
}

__device__ inline void transpose(unsigned iteration)
{
  record(4, iteration, 0);
}

__device__ inline void set_registers(unsigned iteration)
{
  record(5, iteration, 0);
}

__device__ inline void sync_block(unsigned iteration)
{
  record(6, iteration, 0);
}

__device__ inline void sync_lanes(unsigned iteration, unsigned mask)
{
  record(7, iteration, mask);
}

//! A count is even, which leaves its lowest bit to mark a wait.
__device__ inline void meet(unsigned /*iteration*/, unsigned count, bool waits)
{
  record(8, waits, count | waits);
}

//! Each warp stores its own number.
__device__ inline void store(unsigned iteration, unsigned slot)
{
  record(9, iteration, slot);
}

//! Shows which threads have not exited.
__device__ inline void finish_kernel()
{
  record(10, 0, 0);
}

#endif // CUDA_WARP_TEST_RECORDED_OPERATIONS_CUH
