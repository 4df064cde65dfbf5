#pragma once

#include <map>
#include <new>

#include "kernels/device/gpu_driver.hpp"

namespace burnscape {

/// DeviceFull says that a GPU has no room for an allocation. The host's own failures are never of this type.
class DeviceFull : public std::bad_alloc {};

/// GpuUsage counts what has been asked of a GPU.
struct GpuUsage {
  std::int64_t launches = 0;
  std::int64_t allocations = 0;  ///< Those that the pool could not serve.
  std::int64_t bytes_copied = 0;
  std::int64_t ground_tiles = 0;  ///< The tiles of landscape that were sent.
  std::int64_t fire_launches = 0;
  std::int64_t retries = 0;  ///< The batches, or parts of one, that outgrew their room.
  double reading_s = 0;      ///< The host's time in reading those tiles.
  double waiting_s = 0;      ///< The host's time in copying, allocating and waiting.
  double copy_s = 0;         ///< These two are the device's own times, if it `is_timed`.
  double kernel_s = 0;
};

/// A Gpu is one device, with a pool of its memory. It must outlive that memory.
class Gpu {
 public:
  /// The Gpu takes no more than a share of the memory that is now free.
  explicit Gpu(std::unique_ptr<GpuDriver> driver, double share = 1);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  GpuUsage usage;
  bool is_timed = false;

  [[nodiscard]] const GpuDriver& driver() const { return *driver_; }
  [[nodiscard]] std::size_t budget_bytes() const { return budget_bytes_; }

  /// Returns device memory that the main stream clears first, or throws DeviceFull. Releasing it waits for
  /// nothing, as its next user's work comes later in that stream.
  std::shared_ptr<void> allocate(std::size_t bytes);
  /// Returns zeroed, page-locked host memory, which kernels can reach too, though slowly.
  std::shared_ptr<void> allocate_pinned(std::size_t bytes);

  /// `copy`, `clear` and `launch` queue their work; `wait` blocks until it is done.
  void copy(void* to, const void* from, std::size_t bytes, Stream stream = Stream::main);
  void clear(void* memory, std::size_t bytes) { driver_->clear(memory, bytes, Stream::main); }
  template <class Kernel>
  void launch(const Kernel& kernel, const LaunchExtent& extent) {
    ++usage.launches;
    queue(Stream::main, usage.kernel_s,
          [&] { driver_->launch(typeid(Kernel), &kernel, extent, Stream::main); });
  }
  void wait(Stream stream = Stream::main);
  /// Waits for the main stream, and meanwhile calls `heartbeat` often, which may throw.
  void wait_with(const std::function<void()>& heartbeat);

  /// Returns a word that long kernels poll. They end early when it is not 0.
  const int* stop_flag();
  /// Ends those kernels, and waits for them.
  void stop();

 private:
  void queue(Stream stream, double& total_s, const std::function<void()>& work);
  std::shared_ptr<void> allocate_anew(std::size_t bytes);

  std::unique_ptr<GpuDriver> driver_;
  std::size_t budget_bytes_;
  std::size_t held_bytes_ = 0;                              ///< This includes the idle blocks.
  std::multimap<std::size_t, std::shared_ptr<void>> idle_;  ///< By size.
  std::shared_ptr<void> stop_flag_;
};

}  // namespace burnscape
