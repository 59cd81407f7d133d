// inputs: none
// Nobody arrives unless lane 1 is elected, and then threads 0 and 1 do.
__global__ void kernel(int n, unsigned m, const int* data, int known) {
  if (threadIdx.x == elect()) {
    allocate(0);
  }
}
void launch(inputs in) {
  LAUNCH(kernel, dim3(64, 1, 1), in, 0);
}
