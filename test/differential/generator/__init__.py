"""Writes random CUDA kernels that are free of undefined behaviour, apart from their contracts."""
