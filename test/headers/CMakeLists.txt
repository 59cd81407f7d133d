find_package(GTest REQUIRED)

add_executable(header-tests host_test.cpp)
set_target_properties(header-tests PROPERTIES CXX_STANDARD 17)
target_include_directories(header-tests PRIVATE ../gpu)
target_link_libraries(header-tests PRIVATE cuda_warp::headers GTest::gtest_main)
add_test(NAME headers-host COMMAND header-tests)

add_test(NAME headers-compile COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/test_compile.py -v)
set_tests_properties(headers-compile PROPERTIES
  ENVIRONMENT LLVM_BIN=${LLVM_TOOLS_BINARY_DIR})
