set(precompiled cuda_warp_tools_precompiled)
add_compile_definitions(CUDA_WARP_VERSION="${PROJECT_VERSION}")

# Adds the static library cuda_warp_<folder> from that folder's sources.
function(cuda_warp_tool_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(cuda_warp_${folder} STATIC ${sources})
  cuda_warp_use_llvm(cuda_warp_${folder})
  target_link_libraries(cuda_warp_${folder} PUBLIC ${ARGN})
endfunction()

cuda_warp_tool_library(nvcc ${llvm_libraries})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nvcc/record_setup.py)
file(READ nvcc/record_setup.py recorder)
file(CONFIGURE OUTPUT Recorder.inc CONTENT "R\"script(@recorder@)script\"" @ONLY)
target_include_directories(cuda_warp_nvcc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
cuda_warp_tool_library(unit cuda_warp_nvcc cuda_warp_checks cuda_warp_dialect
  ${CLANG_TIDY_LIBRARY} ${llvm_libraries})
cuda_warp_tool_library(project cuda_warp_unit)
set_property(SOURCE nvcc/Translate.cpp PROPERTY COMPILE_DEFINITIONS
  CUDA_WARP_CLANG_PATH="${clang_path}")
set_property(SOURCE unit/Parse.cpp PROPERTY COMPILE_DEFINITIONS
  CUDA_WARP_PORTABLE=$<BOOL:${CUDA_WARP_PORTABLE}>)
add_subdirectory(formats)
cuda_warp_tool_library(lsp cuda_warp_formats cuda_warp_project)

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(cuda-warp-lint ${sources})
cuda_warp_use_llvm(cuda-warp-lint)
target_link_libraries(cuda-warp-lint PRIVATE cuda_warp_lsp)
