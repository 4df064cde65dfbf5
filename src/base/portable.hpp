#pragma once

/// Marks arithmetic that is written once and compiled for both the host and CUDA devices.
#ifdef __CUDACC__
#define BURNSCAPE_HD __host__ __device__ inline
#else
#define BURNSCAPE_HD inline
#endif
