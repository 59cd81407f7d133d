cmake_minimum_required(VERSION 3.21)
project(CudaWarp VERSION 0.1.0 LANGUAGES C CXX)

option(CUDA_WARP_BUILD_LINTER "Build the linter (needs LLVM 22)" ${PROJECT_IS_TOP_LEVEL})
option(CUDA_WARP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)

add_library(cuda_warp_headers INTERFACE)
add_library(cuda_warp::headers ALIAS cuda_warp_headers)
target_include_directories(cuda_warp_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(cuda_warp_headers INTERFACE cxx_std_17)

if(CUDA_WARP_BUILD_LINTER)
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
