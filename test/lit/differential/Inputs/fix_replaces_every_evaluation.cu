// inputs: none
// After the first trip t looks like an index. A fix that replaces it changes the first trip too.
__global__ void kernel(int n, unsigned m, const int* data, int known) {
  for (unsigned t = 0; t < 3; ++t) {
    if (threadIdx.x >> 5 != t) return;
    allocate(t);
  }
}
void launch(inputs in) {
  LAUNCH(kernel, dim3(32, 4, 1), in, 0);
}
