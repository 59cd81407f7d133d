"""The CUDA sources that the benchmarks lint."""

from random import Random

ALLOC = r"""__device__ inline void alloc() {
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(0));
}
"""

# What ordinary units include, from next to nothing up to libcu++.
INCLUDES = [
    ["cstdio"],
    ["cstdio", "cstdlib", "cuda_runtime.h"],
    ["iostream", "vector"],
    ["cuda_fp16.h", "mma.h", "cstdio"],
    ["algorithm", "string", "vector", "cuda_runtime.h"],
    ["cooperative_groups.h", "cstdio"],
    ["cuda/barrier", "iostream"],
    ["cuda_bf16.h", "cstdint"],
]


# Tiles of 128x128x8, of which each thread sums 8x8.
SGEMM = """
__global__ void sgemm(const float *a, const float *b, float *c, int n, int k) {
  __shared__ float left[8][128], right[8][128];
  const int thread = threadIdx.y * 16 + threadIdx.x;
  float sum[8][8] = {};
  for (int tile = 0; tile < k; tile += 8) {
    for (int index = thread; index < 1024; index += 256) {
      left[index % 8][index / 8] = a[(blockIdx.y * 128 + index / 8) * k + tile + index % 8];
      right[index / 128][index % 128] = b[(tile + index / 128) * n + blockIdx.x * 128 + index % 128];
    }
    __syncthreads();
    for (int step = 0; step < 8; ++step)
      for (int row = 0; row < 8; ++row)
        for (int column = 0; column < 8; ++column)
          sum[row][column] += left[step][threadIdx.y * 8 + row] * right[step][threadIdx.x * 8 + column];
    __syncthreads();
  }
  for (int row = 0; row < 8; ++row)
    for (int column = 0; column < 8; ++column)
      c[(blockIdx.y * 128 + threadIdx.y * 8 + row) * n + blockIdx.x * 128 + threadIdx.x * 8 + column] = sum[row][column];
}
void run(const float *a, const float *b, float *c, int m, int n, int k) {
  sgemm<<<dim3(n / 128, m / 128), dim3(16, 16)>>>(a, b, c, n, k);
}
"""


def reduction(name: str) -> str:
    """A block-wide sum in tiles, as most projects have one."""
    return f"""
__global__ void {name}(const float *input, float *output, int count) {{
  __shared__ float partial[32];
  const int thread = threadIdx.x + blockDim.x * threadIdx.y;
  const int threads = blockDim.x * blockDim.y;
  float sum = 0;
  for (int index = blockIdx.x * threads + thread; index < count; index += gridDim.x * threads)
    sum += input[index];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(0xffffffffu, sum, step);
  if (thread % 32 == 0)
    partial[thread / 32] = sum;
  __syncthreads();
  if (thread < 32) {{
    sum = thread < threads / 32 ? partial[thread] : 0;
    for (int step = 16; step > 0; step /= 2)
      sum += __shfl_xor_sync(0xffffffffu, sum, step);
    if (thread == 0)
      atomicAdd(output, sum);
  }}
}}
void run_{name}(const float *input, float *output, int count) {{
  {name}<<<(count + 255) / 256, dim3(32, 8)>>>(input, output, count);
}}
"""


def ordinary_unit(number: int) -> str:
    """Three correct kernels and a faulty one."""
    return (
        "".join(f"#include <{name}>\n" for name in INCLUDES[number % len(INCLUDES)])
        + "".join(reduction(f"sum{number}_{copy}") for copy in range(3))
        + ALLOC
        + f"__global__ void faulty{number}() {{ if (threadIdx.x / 32 == 0) alloc(); }}\n"
        + f"void run{number}() {{ faulty{number}<<<1, dim3(32, 4)>>>(); }}\n"
    )


def many_kernels(count: int) -> str:
    return "".join(reduction(f"sum{number}") for number in range(count))


def many_launches(count: int) -> str:
    """No two have the same block, so none can share another's evaluation. The sizes are alike."""
    blocks = [f"{x}, {y}, {z}" for z in range(1, 9) for y in range(1, 65) for x in range(1, 1025)
              if x * y * z in range(512, 1025, 32)]
    launches = "".join(f"  sum<<<1, dim3({block})>>>(in, out, 1);\n" for block in Random(1).sample(blocks, count))
    return reduction("sum") + f"void run_all(float *in, float *out) {{\n{launches}}}\n"


def many_fixes(count: int) -> str:
    guards = "".join(f"  if (threadIdx.x / 32 == 0 && n != {n}) alloc();\n" for n in range(count))
    return f"{ALLOC}__global__ void k(int n) {{\n{guards}}}\nvoid run(int n) {{ k<<<1, dim3(32, 4)>>>(n); }}\n"


def deep_calls(depth: int) -> str:
    """Many kernels, so that even the shallow case takes long enough to time."""
    text = ALLOC + "__device__ void level0(int warp) { if (warp == 0) alloc(); }\n"
    for level in range(1, depth):
        text += f"__device__ void level{level}(int warp) {{ level{level - 1}(warp ^ 1); }}\n"
    for copy in range(200):
        text += f"__global__ void deep{copy}() {{ level{depth - 1}(threadIdx.x / 32); }}\n"
        text += f"void run{copy}() {{ deep{copy}<<<1, 256>>>(); }}\n"
    return text


def pipeline(stages: int = 4, trips: int = 200, cluster: int = 1) -> str:
    """A ring between two warps of each block. The consumer releases a stage in the next block."""
    return f"""
__device__ void wait(unsigned barrier, int parity) {{
  asm volatile("{{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra L; }}"
               ::"r"(barrier), "r"(parity));
}}
__device__ void arrive(unsigned barrier, int block) {{
  asm volatile("{{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }}"
               ::"r"(barrier), "r"(block));
}}
__global__ void __cluster_dims__({cluster}) ring() {{
  __shared__ unsigned long long barriers[2 * {stages}];
  const unsigned full = __cvta_generic_to_shared(barriers), empty = full + 8 * {stages};
  for (int index = threadIdx.x; index < 2 * {stages}; index += 64)
    asm volatile("mbarrier.init.shared.b64 [%0], 32;" ::"r"(full + 8 * index));
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
  for (int trip = 0; trip < {trips}; ++trip) {{
    const int place = trip % {stages} * 8, lap = trip / {stages} % 2;
    if (threadIdx.x < 32)
      wait(empty + place, lap ^ 1), arrive(full + place, (blockIdx.x + {cluster} - 1) % {cluster});
    else
      wait(full + place, lap), arrive(empty + place, (blockIdx.x + 1) % {cluster});
  }}
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
}}
void run() {{ ring<<<{cluster}, 64>>>(); }}
"""


STAGE = """\
  {
    const int index = STAGE * 128 + thread;
    if (thread == 0) {
      cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_global, tile,
                               input + STAGE * 128, sizeof(tile),
                               cuda::device::barrier_native_handle(ready));
      cuda::device::barrier_expect_tx(ready, sizeof(tile));
    }
    ready.arrive_and_wait();
    float sum = tile[thread] * scale;
    for (int step = 16; step > 0; step /= 2)
      sum += __shfl_xor_sync(0xffffffffu, sum, step);
    if (index < count)
      output[index] = sum;
    __syncthreads();
  }
"""


def edited_kernel(edit: int) -> str:
    """About 300 lines. No two edits are alike, and every other one is faulty."""
    stages = "".join(STAGE.replace("STAGE", str(stage)) for stage in range(18))
    return f"""\
#include <cuda/barrier>
#include <cuda/ptx>

__global__ void pipeline(const float *input, float *output, int count) {{
  __shared__ alignas(16) float tile[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  const int thread = threadIdx.x + blockDim.x * threadIdx.y;
  const float scale = {edit}.0f;
  if ({"threadIdx.x" if edit % 2 else "thread"} == 0)
    init(&ready, 128);
  __syncthreads();
{stages}}}

void run(const float *input, float *output, int count) {{
  pipeline<<<1, dim3(32, 4)>>>(input, output, count);
}}
"""


def edited_launch(edit: int) -> str:
    """A small kernel and its launch. No two edits are alike, and every other one is faulty."""
    return f"""{ALLOC}
__global__ void reserve(int *flag) {{
  if ({"threadIdx.x" if edit % 2 else "(threadIdx.x + 32 * threadIdx.y)"} / 32 == 0)
    alloc();
  *flag = {edit};
}}
void run_reserve(int *flag) {{ reserve<<<1, dim3(32, 4)>>>(flag); }}
"""


def torch_extension(edit: int) -> str:
    """Checks, a dispatch over four types and a Python module, as most extensions have."""
    return f"""\
#include <torch/extension.h>
#include <cuda_runtime.h>

template <typename T> __global__ void row_sum(const T *input, T *output, int columns) {{
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += 32)
    sum += input[blockIdx.x * columns + column];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(0xffffffffu, sum, step);
  if (threadIdx.x == 0)
    output[blockIdx.x] = sum;
}}

torch::Tensor sum_rows(torch::Tensor input) {{
  TORCH_CHECK(input.is_cuda(), "the input is on ", input.device());
  TORCH_CHECK(input.dim() == 2 && input.is_contiguous(), "the input must be a dense matrix");
  auto output = torch::empty({{input.size(0)}}, input.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "sum_rows", [&] {{
    row_sum<scalar_t><<<input.size(0), 32>>>(input.data_ptr<scalar_t>(), output.data_ptr<scalar_t>(), input.size(1));
  }});
  return output;
}}
{edited_launch(edit)}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {{ module.def("sum_rows", &sum_rows, "Sums each row."); }}
"""
