add_library(CudaWarpTidy MODULE Dialect.cpp Module.cpp)
cuda_warp_use_llvm(CudaWarpTidy)
target_link_libraries(CudaWarpTidy PRIVATE cuda_warp_checks cuda_warp_dialect)
