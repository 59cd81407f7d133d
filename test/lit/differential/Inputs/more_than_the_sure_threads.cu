// inputs: none
// The loop is too long to unroll, so the warning knows of two threads, and must not say that they are all.
__global__ void kernel(int n, unsigned m, const int* data, int known) {
  unsigned w = threadIdx.x;
  for (unsigned i = 0; i < 400; ++i) {
    w ^= i;
  }
  if (threadIdx.x < 2 || w < 31) {
    initialise(0, 0);
  }
}
void launch(inputs in) {
  LAUNCH(kernel, dim3(128, 1, 1), in, 0);
}
