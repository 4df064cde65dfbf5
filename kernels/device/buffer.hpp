#pragma once

#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <vector>

#include "base/pages.hpp"
#include "kernels/device/gpu.hpp"

namespace burnscape {

/// A Placement says what a Buffer does when its GPU is full: throw DeviceFull, or take page-locked host
/// memory, in which kernels give the same answer more slowly.
enum class Placement { device, device_or_host };

/// An array for kernels, in a GPU's memory or, if `gpu` is null, in the host's. It starts as zeros. The host
/// reaches it through `write` and `read`, which wait for the kernels launched before them.
template <class Value>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Gpu* gpu, std::size_t size, Placement placement = Placement::device) : gpu_(gpu), size_(size) {
    const std::size_t bytes = std::max<std::size_t>(size * sizeof(Value), 1);
    try {
      memory_ = gpu != nullptr ? gpu->allocate(bytes) : allocate_zeros(bytes);
    } catch (const DeviceFull&) {
      if (placement == Placement::device) throw;
      memory_ = gpu->allocate_pinned(bytes);
    }
  }
  Buffer(Gpu* gpu, std::span<const Value> values, Placement placement = Placement::device)
      : Buffer(gpu, values.size(), placement) {
    write(values);
  }
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Value* data() { return static_cast<Value*>(memory_.get()); }
  [[nodiscard]] const Value* data() const { return static_cast<const Value*>(memory_.get()); }

  void write(std::span<const Value> values, std::size_t start = 0) {
    copy(data() + start, values.data(), values.size());
  }

  [[nodiscard]] std::vector<Value> read(std::size_t start, std::size_t count) const {
    std::vector<Value> values(count);
    copy(values.data(), data() + start, count);
    return values;
  }
  [[nodiscard]] std::vector<Value> read() const { return read(0, size_); }

  void clear() {
    if (gpu_ != nullptr) {
      gpu_->clear(data(), size_ * sizeof(Value));
    } else {
      std::fill_n(data(), size_, Value{});
    }
  }

 private:
  static std::shared_ptr<void> allocate_zeros(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    std::size_t room = bytes + cache_line;
    void* start = std::calloc(room, 1);
    if (start == nullptr) throw std::bad_alloc();
    prefer_huge_pages(start, room);
    return {std::shared_ptr<void>(start, std::free), std::align(cache_line, bytes, start, room)};
  }

  void copy(Value* to, const Value* from, std::size_t count) const {
    if (gpu_ == nullptr || count == 0) {
      std::copy_n(from, count, to);
      return;
    }
    gpu_->copy(to, from, count * sizeof(Value));
    gpu_->wait();
  }

  Gpu* gpu_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<void> memory_;
};

}  // namespace burnscape
