/* Stands in for the libcuda.so.1 of CUDA 11.4, so that the real runtime meets a driver too old. */
enum { CUDA_11_4 = 11040 };

/* NOLINTNEXTLINE(readability-identifier-naming): the driver's name. */
int cuDriverGetVersion(int *version) {
    *version = CUDA_11_4;
    return 0;
}
