file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_warp_checks STATIC ${sources})
cuda_warp_use_llvm(cuda_warp_checks)
target_link_libraries(cuda_warp_checks PUBLIC cuda_warp_analysis)
