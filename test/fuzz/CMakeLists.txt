if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_test(NAME fuzz COMMAND echo "skipped: libFuzzer needs Clang")
  set_tests_properties(fuzz PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

# Builds fuzz-<name>, with its own instrumented copy of the sources under test.
function(add_fuzzer name main)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(fuzz-${name} ${main} ${ARGN})
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(fuzz-${name} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(fuzz-${name} PRIVATE ${sanitize} -O1 -gline-tables-only -fno-exceptions)
  target_link_options(fuzz-${name} PRIVATE ${sanitize})
  target_link_libraries(fuzz-${name} PRIVATE ${CLANG_TIDY_LIBRARY} ${CLANG_CPP_LIBRARY} LLVM)
endfunction()

add_fuzzer(nvcc NvccFuzzer.cpp
  tools/nvcc/Architecture.cpp tools/nvcc/Flags.cpp tools/nvcc/NvccOptions.cpp)
add_fuzzer(options OptionsFuzzer.cpp checks/CheckOptions.cpp checks/Instantiations.cpp
  analysis/domain/ThreadSet.cpp)
add_fuzzer(ptx PtxFuzzer.cpp analysis/isa/PtxExpression.cpp analysis/isa/PtxParser.cpp)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} 10000 60)
