// A tensor map whose box is part of its type, so that a copy cannot move other bytes than its buffer holds.

#ifndef CUDA_WARP_TENSOR_MAP_CUH
#define CUDA_WARP_TENSOR_MAP_CUH

#include <cuda.h>
#include <cuda/std/cstddef>

namespace cuda_warp
{
//! `Box` is an array type, such as `float[8][32]`. Pass the map as a `const __grid_constant__` parameter.
//! @pre Where `raw` is encoded by other means than `encode`, its box is `Box`.
template <class Box>
struct tensor_map
{
  CUtensorMap raw;
};

//! Describes a row-major matrix, whose rows start `pitch` elements apart. Copies read zeros outside it.
//! Needs `-lcuda`. The driver refuses a matrix or a pitch that is not aligned to 16 bytes.
template <class T, ::cuda::std::size_t BoxRows, ::cuda::std::size_t BoxColumns>
[[nodiscard]] CUresult encode(tensor_map<T[BoxRows][BoxColumns]>& map,
                              const T* matrix,
                              cuuint64_t rows,
                              cuuint64_t columns,
                              cuuint64_t pitch,
                              CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE)
{
  static_assert(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8, "an element has 1 to 8 bytes");
  static_assert(BoxRows <= 256 && BoxColumns <= 256, "a box spans at most 256 elements each way");
  static_assert(BoxColumns * sizeof(T) % 16 == 0, "a box's row is a multiple of 16 bytes");

  // A plain copy needs only the element's size.
  constexpr CUtensorMapDataType type = sizeof(T) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                       : sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                       : sizeof(T) == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                                        : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  const cuuint64_t extents[]{columns, rows};
  const cuuint64_t row_bytes[]{pitch * sizeof(T)};
  const cuuint32_t box[]{BoxColumns, BoxRows};
  const cuuint32_t steps[]{1, 1};
  return cuTensorMapEncodeTiled(&map.raw,
                                type,
                                2,
                                const_cast<T*>(matrix),
                                extents,
                                row_bytes,
                                box,
                                steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE,
                                swizzle,
                                CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}
} // namespace cuda_warp

#endif // CUDA_WARP_TENSOR_MAP_CUH
