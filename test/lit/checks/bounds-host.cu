// A witness is an input that the host code allows, and the grid is the one that it computes.
// RUN: %{coverage} %s -- %{nvcc} > %t
// RUN: %{expect} %s < %t
// RUN: %{verdicts} %s < %t
// RUN: %{coverage} %s -- %{nvcc} -DNDEBUG | %{expect} %s
// PROVED: host_asserts host_returns multiple rounded_up
// UNDECIDED: chosen_by_a_flag declared_and_tested helper_tests rounded_by_unseen_code sized_by_a_member
// UNDECIDED: sized_by_its_caller tested_behind_a_pointer unseen_test whole_blocks_only
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cuda_warp/linear.cuh>
#include <stdexcept>
#include <vector>

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
#define LAUNCH(kernel, n) kernel<<<((n) + 127) / 128, 128>>>(out, n)
__device__ void exchange(int *out) { out[INDEX] = __shfl_xor_sync(~0u, out[INDEX], 16); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 1000, in block 7, {{.*}} [cuda-warp-bounds]
__global__ void constant_size(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void constant(int *out) { LAUNCH(constant_size, 1000); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 1000, in block 7, {{.*}} [cuda-warp-bounds]
__global__ void grid_too_large(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void large_grid(int *out) { grid_too_large<<<64, 128>>>(out, 1000); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = {{[0-9]+}}, {{.*}} [cuda-warp-bounds]
__global__ void weak_test(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void tested_weakly(int *out, int n) { if (n % 8 || n < 5000) throw std::range_error("n"); LAUNCH(weak_test, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 10000, in block 78, {{.*}} [cuda-warp-bounds]
__global__ void product(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void multiplied(int *out, int rows, int columns) { LAUNCH(product, rows * columns); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void from_the_command_line(int *out, int n) { if (INDEX >= n) return; exchange(out); }
int main(int, char **words) {
  const int n = std::atoi(words[1]);
  std::vector<int> data(n);
  int *out;
  if (cudaMalloc(&out, n * sizeof(int)) != cudaSuccess) return 1;
  LAUNCH(from_the_command_line, n);
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void behind_a_pointer(int *out, int n) { if (INDEX >= n) return; exchange(out); }
struct Problem { int *out, size; };
void by_pointer(int *out, const Problem *problem) { LAUNCH(behind_a_pointer, problem->size); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void grid_in_floats(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void in_floats(int *out, int n) { grid_in_floats<<<std::ceil(n / 128.0), 128>>>(out, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void one_of_two_launches(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void tested(int *out, int n) { if (n % 32 == 0) LAUNCH(one_of_two_launches, n); }
// CHECK: :[[@LINE+1]]:{{.*}} note: launched with a 128x1x1 block here
void untested(int *out, int n) { LAUNCH(one_of_two_launches, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: with n = 100, in block 0, {{.*}} [cuda-warp-bounds]
__global__ void CUDA_WARP_BLOCK_SHAPE(128, 1, 1) only_declared(int *out, int n) { if (INDEX >= n) return; exchange(out); }

__global__ void host_returns(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void returns(int *out, int n) { if (n & 31) return; LAUNCH(host_returns, n); }
__global__ void host_asserts(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void asserts(int *out, int n) { assert(n % 64 == 0); LAUNCH(host_asserts, n); }
__global__ void helper_tests(int *out, int n) { if (INDEX >= n) return; exchange(out); }
static void require_multiple(int n, int of) { if (n / of * of != n) std::abort(); }
void asks_a_helper(int *out, int n) { require_multiple(n, 96); LAUNCH(helper_tests, n); }
__global__ void unseen_test(int *out, int n) { if (INDEX >= n) return; exchange(out); }
bool is_supported(int n);
void asks_unseen_code(int *out, int n) { if (is_supported(n)) LAUNCH(unseen_test, n); }
__global__ void multiple(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void by_construction(int *out, int rows) { LAUNCH(multiple, rows * 64); }
__global__ void rounded_up(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void rounds(int *out, int n) { LAUNCH(rounded_up, (n + 31) & ~31); }
__global__ void rounded_by_unseen_code(int *out, int n) { if (INDEX >= n) return; exchange(out); }
int padded(int n);
void pads(int *out, int n) { const int size = padded(n); LAUNCH(rounded_by_unseen_code, size); }
__global__ void whole_blocks_only(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void drops_the_rest(int *out, int n) { whole_blocks_only<<<n / 128, 128>>>(out, n); }
__global__ void sized_by_its_caller(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void any_size(int *out, int n) { LAUNCH(sized_by_its_caller, n); }
void round_sizes(int *out) { any_size(out, 4096); any_size(out, 64); }
__global__ void tested_behind_a_pointer(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void tests_by_pointer(int *out, const Problem *problem) {
  if (problem->size % 32 == 0) LAUNCH(tested_behind_a_pointer, problem->size);
}
__global__ void sized_by_a_member(int *out, int n) { if (INDEX >= n) return; exchange(out); }
struct Padded { int size; void run(int *out); };
void Padded::run(int *out) { LAUNCH(sized_by_a_member, size); }
__global__ void CUDA_WARP_BLOCK_SHAPE(128, 1, 1) declared_and_tested(int *out, int n) { if (INDEX >= n) return; exchange(out); }
void declared(int *out, int n) { if (n % 32 == 0) LAUNCH(declared_and_tested, n); }
__global__ void chosen_by_a_flag(int *out, int n, bool is_whole) { if (INDEX >= n) return; if (is_whole) exchange(out); }
void flags(int *out, int n) { chosen_by_a_flag<<<(n + 127) / 128, 128>>>(out, n, n % 32 == 0); }
