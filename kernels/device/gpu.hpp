#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <typeindex>

#include "base/geometry.hpp"

namespace burnscape {

/// A Stream is a GPU's queue of work. Each runs its work in order, and the two may overlap.
enum class Stream { main, side };

/// The size of a launch. Column kernels read `columns` and `levels`; all others read `count`.
struct LaunchExtent {
  Box columns;
  int levels = 1;
  std::int64_t count = 0;
};

/// A device's UUID, which is the same in every process, whatever number the device has there.
using GpuId = std::array<char, 16>;

/// One CUDA device. Its interface is plain C++, so that all host logic is compiled and tested without nvcc.
/// A CUDA call that fails throws std::runtime_error.
class Gpu {
 public:
  virtual ~Gpu() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual GpuId id() const = 0;
  [[nodiscard]] virtual int resident_warps() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() = 0;

  /// Allocates zeroed device memory. Throws std::bad_alloc when there is no room.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Allocates page-locked host memory, which can be copied while the host and the device both work.
  virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) = 0;

  /// `copy`, `clear` and `launch` queue their work and return at once; `wait` blocks until it is done.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual void clear(void* memory, std::size_t bytes, Stream stream) = 0;
  template <class Kernel>
  void launch(const Kernel& kernel, const LaunchExtent& extent, Stream stream = Stream::main) {
    launch_by_type(typeid(Kernel), &kernel, extent, stream);
  }

  virtual void wait(Stream stream) = 0;

 private:
  /// Looks the kernel's type up in kernels/cuda/launchers.cuh, where every kernel must be listed.
  virtual void launch_by_type(std::type_index type, const void* kernel, const LaunchExtent& extent,
                              Stream stream) = 0;
};

/// The number of usable GPUs or, if there is none, the reason.
struct GpuCensus {
  int devices = 0;  ///< Devices hidden by CUDA_VISIBLE_DEVICES are not counted.
  std::string why_none;
};

GpuCensus find_gpus();

/// Opens a device. Only the calling thread may use the result.
std::unique_ptr<Gpu> open_gpu(int device);

}  // namespace burnscape
