// An inner loop near its allowance is unrolled in one walk of the outer loop and not in the next. That must settle, for
// tiles on both sides of the allowance.
// RUN: cuda-warp-lint --no-cache --config={} --strict %s -- %{nvcc} 2>&1 | FileCheck %s --implicit-check-not=warning:
// CHECK: sites: 1 proved, 0 faulty, 0 undecided; kernels: 10 judged, 0 not judged

template <int kRows, int kColumns> __global__ void outer_products(const float *left, const float *right, float *out) {
  float tile[kRows][kColumns] = {};
  for (int k = 0; k < 16; ++k) {
    float column[kRows], row[kColumns];
    for (int i = 0; i < kRows; ++i) column[i] = left[(k * 64 + threadIdx.x) * kRows + i];
    for (int j = 0; j < kColumns; ++j) row[j] = right[(k * 64 + threadIdx.x) * kColumns + j];
    for (int i = 0; i < kRows; ++i)
      for (int j = 0; j < kColumns; ++j) tile[i][j] = __fmaf_rn(column[i], row[j], tile[i][j]);
  }
  __syncthreads();
  out[threadIdx.x] = tile[0][0] + tile[kRows - 1][kColumns - 1];
}

template <int... kRows> void launch(float *data) { (outer_products<kRows, 4><<<1, 64>>>(data, data, data + 16384), ...); }
void run(float *data) { launch<4, 5, 6, 7, 8, 9, 10, 11, 12, 13>(data); }
