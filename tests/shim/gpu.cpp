// The real back end, compiled as C++ against the shim.
#include "kernels/cuda/gpu.cu"  // NOLINT(bugprone-suspicious-include)
