// This file replaces gpu.cu in a build without nvcc.
#include <stdexcept>

#include "kernels/device/gpu.hpp"

namespace burnscape {

GpuCensus find_gpus() { return {0, "this build has no CUDA"}; }

std::unique_ptr<Gpu> open_gpu(int /*device*/) { throw std::logic_error(find_gpus().why_none); }

}  // namespace burnscape
