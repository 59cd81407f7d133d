cmake_minimum_required(VERSION 3.22)
# The headers need no compiler, and a project that fetches them may know only CUDA.
project(CudaWarp VERSION 0.1.0 LANGUAGES NONE)

option(CUDA_WARP_BUILD_LINTER "Build the linter (needs LLVM 22)" ${PROJECT_IS_TOP_LEVEL})
option(CUDA_WARP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CUDA_WARP_PORTABLE "Put what the linter needs of LLVM into its installation" OFF)

add_library(cuda_warp_headers INTERFACE)
add_library(cuda_warp::headers ALIAS cuda_warp_headers)
target_include_directories(cuda_warp_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include>)
target_compile_features(cuda_warp_headers INTERFACE cxx_std_17 cuda_std_17)

if(CUDA_WARP_BUILD_LINTER)
  enable_language(C CXX)
  include(cmake/Linter.cmake)
  add_subdirectory(analysis)
  add_subdirectory(checks)
  add_subdirectory(dialect)
  add_subdirectory(plugin)
  add_subdirectory(tools)
  if(CUDA_WARP_BUILD_TESTS)
    enable_testing()
    add_subdirectory(test)
  endif()
endif()

include(cmake/CudaWarpLint.cmake)
option(CUDA_WARP_INSTALL "Add this project's files to the installation" ${PROJECT_IS_TOP_LEVEL})
if(CUDA_WARP_INSTALL)
  include(cmake/Install.cmake)
endif()
