file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_warp_analysis STATIC ${sources})
cuda_warp_use_llvm(cuda_warp_analysis)
