add_subdirectory(differential)
add_subdirectory(headers)
add_subdirectory(lit)
add_subdirectory(unit)

set(precompiled cuda_warp_tools_precompiled)
add_library(own-code-only MODULE ../scripts/OwnCodeOnly.cpp)
cuda_warp_use_llvm(own-code-only)
