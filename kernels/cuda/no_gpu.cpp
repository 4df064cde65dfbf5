// This file replaces gpu.cu in a build without nvcc.
#include <stdexcept>

#include "kernels/device/gpu_driver.hpp"

namespace burnscape {

GpuCensus find_gpus() { return {{}, "this build has no CUDA"}; }

std::unique_ptr<GpuDriver> open_gpu(int /*device*/) { throw std::logic_error(find_gpus().why_none); }

}  // namespace burnscape
