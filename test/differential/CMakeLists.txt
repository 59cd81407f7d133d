add_executable(differential-probe Probe.cpp)
cuda_warp_use_llvm(differential-probe)
target_link_libraries(differential-probe PRIVATE cuda_warp_analysis ${CLANG_CPP_LIBRARY} LLVM)
set_source_files_properties(Probe.cpp PROPERTIES
  COMPILE_DEFINITIONS RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# The harness compiles these itself; the target gives clang-tidy their flags.
add_library(differential-runtime OBJECT EXCLUDE_FROM_ALL runtime/main.cpp runtime/on_host.cpp)
target_link_libraries(differential-runtime PRIVATE cuda_warp::headers)
