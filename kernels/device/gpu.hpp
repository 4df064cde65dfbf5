#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <typeindex>

#include "base/geometry.hpp"

namespace burnscape {

/// Work in one stream runs in order, and may overlap the other's.
enum class Stream { main, side };

/// What a launch covers; each kind of kernel says which of these it reads.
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

  /// Zeroed device memory. Throws std::bad_alloc when there is no room.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Host memory that can be copied while the host and the device both work.
  virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) = 0;

  /// These three only queue their work.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual void clear(void* memory, std::size_t bytes, Stream stream) = 0;
  template <class Kernel>
  void launch(const Kernel& kernel, const LaunchExtent& extent, Stream stream = Stream::main) {
    launch_by_type(typeid(Kernel), &kernel, extent, stream);
  }

  virtual void wait(Stream stream) = 0;

 private:
  /// kernels/cuda/launchers.cuh knows every type of kernel.
  virtual void launch_by_type(std::type_index type, const void* kernel, const LaunchExtent& extent,
                              Stream stream) = 0;
};

struct GpuCensus {
  int devices = 0;  ///< Among those that CUDA_VISIBLE_DEVICES leaves.
  std::string why_none;
};

GpuCensus find_gpus();

/// For use by the calling thread alone.
std::unique_ptr<Gpu> open_gpu(int device);

}  // namespace burnscape
