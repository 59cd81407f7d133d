find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(analysis-tests ${sources})
cuda_warp_use_llvm(analysis-tests)
target_compile_definitions(analysis-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(analysis-tests PRIVATE cuda_warp_project GTest::gtest_main)
add_test(NAME analysis COMMAND analysis-tests)
