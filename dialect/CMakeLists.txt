set(precompiled cuda_warp_tools_precompiled)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.cuh)
file(READ prelude.cuh prelude)
file(CONFIGURE OUTPUT Prelude.inc CONTENT "R\"prelude(@prelude@)prelude\"" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_warp_dialect STATIC ${sources})
cuda_warp_use_llvm(cuda_warp_dialect)
target_include_directories(cuda_warp_dialect PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
