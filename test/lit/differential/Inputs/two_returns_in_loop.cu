// inputs: none
// A helper's merged result is no variable of the loop around the call, so widening comes to an end.
__device__ unsigned limit() {
  if (threadIdx.x > 33) return threadIdx.x % 32 * 9;
  return 1;
}
__global__ void kernel(int n, unsigned m, const int* data, int known) {
  for (unsigned i = 0; i < 400; ++i) {
    if (limit() >= 64) break;
  }
  allocate(0);
}
void launch(inputs in) {
  LAUNCH(kernel, dim3(1024, 1, 1), in, 0);
}
