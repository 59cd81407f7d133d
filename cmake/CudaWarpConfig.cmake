# What find_package(CudaWarp) reads: the targets cuda_warp::headers and, when the
# linter is installed, cuda_warp::lint and cuda_warp::plugin.

include(${CMAKE_CURRENT_LIST_DIR}/CudaWarpTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/CudaWarpLint.cmake)
