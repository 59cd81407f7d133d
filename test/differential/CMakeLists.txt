add_library(differential-main OBJECT Probe.cpp)
cuda_warp_use_llvm(differential-main)
target_compile_definitions(differential-main PRIVATE
  RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
target_link_libraries(differential-main PUBLIC cuda_warp_checks
  ${CLANG_TIDY_LIBRARY} ${CLANG_CPP_LIBRARY} LLVM)

add_executable(differential-probe)
target_link_libraries(differential-probe PRIVATE differential-main)

# The same with a fault planted in the evaluator: threadIdx.y does not wrap in a 3D block.
# The linker takes this object, and so leaves the library's own out.
set(original ${PROJECT_SOURCE_DIR}/analysis/models/SpecialRegisters.cpp)
set(planted ${CMAKE_CURRENT_BINARY_DIR}/PlantedFault.cpp)
add_custom_command(OUTPUT ${planted} DEPENDS ${original} VERBATIM
  COMMAND sed "s|Shape.X % Shape.Y|Shape.X|" ${original} > ${planted})
add_executable(differential-faulty-probe ${planted})
cuda_warp_use_llvm(differential-faulty-probe)
target_link_libraries(differential-faulty-probe PRIVATE differential-main)

# The harness compiles these itself; the target gives clang-tidy their flags.
add_library(differential-runtime OBJECT EXCLUDE_FROM_ALL runtime/main.cpp runtime/on_host.cpp)
target_link_libraries(differential-runtime PRIVATE cuda_warp::headers)

# The tests that run the probes are in ../lit/differential.
add_test(NAME differential-judge COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/test_judge.py)
