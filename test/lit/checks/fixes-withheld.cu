// A fix that is unsafe is not offered, and a guess at intent is only a note.
// RUN: grep -v '^ *//' %s > %t.before.cu && cp %t.before.cu %t.cu
// RUN: %{tidy} --fix %t.cu -- %{cuda} %{sm100} -I%{root}/include | grep -c 'cuda-warp-linear]' | grep -x 8
// RUN: diff %t.before.cu %t.cu
// RUN: %{tidy} --fix-notes %t.cu -- %{cuda} %{sm100} -I%{root}/include
// RUN: FileCheck %s --implicit-check-not=cuda_warp:: < %t.cu
// RUN: nvcc -arch=sm_100a -ptx -I%S/../Inputs -I%{root}/include %t.cu -o %t.ptx
// RUN: %{tidy} %t.cu -- %{cuda} %{sm100} -I%{root}/include | grep -c 'cuda-warp-linear]' | grep -x 4
#include "instructions.cuh"

#define IN_FIRST_WARP if (threadIdx.x < 32)
__global__ void in_macro_body(int *) { IN_FIRST_WARP allocate(); }

__device__ bool is_warp(unsigned warp) { return threadIdx.x / 32 == warp; }
__global__ void helper_with_another_use(int *out) { if (is_warp(2)) allocate(); out[is_warp(0)] = 0; }

// One barrier would be left uninitialised.
__global__ void loses_an_object(int *) {
  __shared__ uint64_t barriers[2];
  if (threadIdx.x == 0) initialize(barriers + threadIdx.y / 2);
}

// The second caller would be left with no warp.
__device__ void shared_set_up() { if (threadIdx.x < 32) allocate(); }
__global__ void first_caller(int *) { shared_set_up(); }
__global__ void second_caller(int *) { if (threadIdx.y == 2) shared_set_up(); }

// CHECK: if (cuda_warp::thread_id() < 32) release
__device__ void shared_clean_up() { if (threadIdx.x < 32) release(); }
__global__ void launched_here(int *) { shared_clean_up(); }
__global__ void launched_elsewhere(int *) { shared_clean_up(); }

__global__ void also_leads_rows(int *out) {
  __shared__ uint64_t barrier;
  // CHECK: if (cuda_warp::thread_id() == 0) {
  if (threadIdx.x == 0) { initialize(&barrier); out[threadIdx.y] = 0; }
}

__global__ void variable_without_a_helper(int *out) {
  // CHECK: int pair = cuda_warp::thread_id() / 2;
  int pair = threadIdx.x / 2;
  out[pair] = 0;
  if (pair < 16) allocate();
}

__global__ void array_too_short(int *out) {
  __shared__ int partial[1];
  // CHECK: partial[cuda_warp::warp_id()] =
  partial[threadIdx.x / 32] = __reduce_add_sync(~0u, out[threadIdx.y]);
}

void launch(int *out) {
  for (auto kernel : {in_macro_body, helper_with_another_use, loses_an_object, first_caller, second_caller, launched_here, also_leads_rows,
                      variable_without_a_helper, array_too_short})
    kernel<<<1, dim3(32, 4)>>>(out);
}
