add_subdirectory(differential)
add_subdirectory(fuzz)
add_subdirectory(headers)
add_subdirectory(lit)
add_subdirectory(unit)

foreach(suite driver integration)
  add_test(NAME ${suite} COMMAND ./pytest.sh ${suite} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT CUDA_WARP_BUILD=${PROJECT_BINARY_DIR})
endforeach()

add_test(NAME oracle COMMAND python3 oracle/oracle.py --seed 1 --count 400 --lint $<TARGET_FILE:cuda-warp-lint>
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_test(NAME race-oracle COMMAND python3 oracle/oracle.py --races --seed 1 --count 500
  --lint $<TARGET_FILE:cuda-warp-lint> WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

set(precompiled cuda_warp_tools_precompiled)
add_library(own-code-only MODULE ../scripts/OwnCodeOnly.cpp)
cuda_warp_use_llvm(own-code-only)
