// inputs: none
// bfe takes its position modulo 256, so threads 256 to 258 extract the same bits as threads 0 to 2.
__global__ void kernel(int n, unsigned m, const int* data, int known) {
  if (ptx_bfe(255, threadIdx.x) == 7) {
    transpose(0);
  }
}
void launch(inputs in) {
  LAUNCH(kernel, dim3(384, 1, 1), in, 0);
}
