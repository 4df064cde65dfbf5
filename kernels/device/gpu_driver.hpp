#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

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

/// KernelFacts say how much of a device one kernel can fill.
struct KernelFacts {
  int registers = 0;  ///< For each thread.
  int block_threads = 0;
  int resident_blocks = 0;  ///< The whole device runs so many blocks at once.
};

/// A GpuDriver makes CUDA's calls for one device. Its interface is plain C++, so that all host logic is
/// compiled and tested without nvcc. A call that fails throws std::runtime_error.
class GpuDriver {
 public:
  virtual ~GpuDriver() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() = 0;
  /// Returns the kernels of kernels/cuda/launchers.cuh, where every one must be listed.
  [[nodiscard]] virtual std::vector<std::type_index> kernels() const = 0;
  [[nodiscard]] virtual KernelFacts facts_of(std::type_index kernel) const = 0;

  /// Returns device memory, or null if there is no room. Freeing it waits for the whole device.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Returns page-locked host memory, which kernels can reach too. Throws std::bad_alloc if there is none.
  virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) = 0;

  /// These three queue their work and return.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual void clear(void* memory, std::size_t bytes, Stream stream) = 0;
  virtual void launch(std::type_index type, const void* kernel, const LaunchExtent& extent,
                      Stream stream) = 0;
  /// Adds the device's time for what `queue` queues to `total_s`, at the stream's next `wait`.
  virtual void time(Stream stream, const std::function<void()>& queue, double& total_s) = 0;

  [[nodiscard]] virtual bool is_idle(Stream stream) = 0;
  virtual void wait(Stream stream) = 0;
};

/// A device's UUID, which is the same in every process, whatever number the device has there.
using GpuId = std::array<char, 16>;

/// A GpuCensus lists the usable GPUs or, if there is none, gives the reason.
struct GpuCensus {
  std::vector<GpuId> devices;  ///< Those that CUDA_VISIBLE_DEVICES hides are left out.
  std::string why_none;
};

/// This opens no device.
GpuCensus find_gpus();

/// Opens a device. Only the calling thread may use the result.
std::unique_ptr<GpuDriver> open_gpu(int device);

}  // namespace burnscape
