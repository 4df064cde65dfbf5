// This file compiles the real CUDA back end as C++, against the shim's cuda_runtime.h.
#include "kernels/cuda/gpu.cu"  // NOLINT(bugprone-suspicious-include)
