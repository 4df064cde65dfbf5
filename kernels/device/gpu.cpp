#include "kernels/device/gpu.hpp"

#include <atomic>
#include <bit>
#include <cstring>
#include <thread>
#include <utility>

#include "base/stopwatch.hpp"

namespace burnscape {
namespace {

/// Returns the size of the block for a request. Few sizes occur, so that a block fits the next request too.
std::size_t block_size_for(std::size_t bytes) {
  const std::size_t power = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
  const std::size_t step = power <= 1 << 20 ? power : power / 32;
  return (std::max<std::size_t>(bytes, 1) + step - 1) / step * step;
}

}  // namespace

Gpu::Gpu(std::unique_ptr<GpuDriver> driver, double share)
    : driver_(std::move(driver)),
      budget_bytes_(static_cast<std::size_t>(share * static_cast<double>(driver_->free_bytes()))) {}

std::shared_ptr<void> Gpu::allocate(std::size_t bytes) {
  const std::size_t size = block_size_for(bytes);
  auto found = idle_.lower_bound(size);
  if (found == idle_.end() || found->first > 2 * size) found = idle_.emplace(size, allocate_anew(size));
  // The block keeps its node of the map, so that giving it back cannot fail.
  const auto node = std::make_shared<decltype(idle_)::node_type>();
  *node = idle_.extract(found);
  std::shared_ptr<void> memory(node->mapped().get(), [this, node](void*) { idle_.insert(std::move(*node)); });
  clear(memory.get(), bytes);
  return memory;
}

std::shared_ptr<void> Gpu::allocate_anew(std::size_t bytes) {
  const Stopwatch watch;
  const auto attempt = [&] {
    return held_bytes_ + bytes <= budget_bytes_ ? driver_->allocate(bytes) : nullptr;
  };
  std::shared_ptr<void> memory = attempt();
  if (!memory && !idle_.empty()) {
    for (const auto& [size, block] : std::exchange(idle_, {})) held_bytes_ -= size;
    memory = attempt();
  }
  if (!memory) throw DeviceFull();
  held_bytes_ += bytes;
  ++usage.allocations;
  usage.waiting_s += watch.seconds();
  return memory;
}

std::shared_ptr<void> Gpu::allocate_pinned(std::size_t bytes) {
  std::shared_ptr<void> memory = driver_->allocate_pinned(bytes);
  std::memset(memory.get(), 0, bytes);
  return memory;
}

void Gpu::queue(Stream stream, double& total_s, const std::function<void()>& work) {
  is_timed ? driver_->time(stream, work, total_s) : work();
}

void Gpu::copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  const Stopwatch watch;
  queue(stream, usage.copy_s, [&] { driver_->copy(to, from, bytes, stream); });
  usage.bytes_copied += static_cast<std::int64_t>(bytes);
  usage.waiting_s += watch.seconds();
}

void Gpu::wait(Stream stream) {
  const Stopwatch watch;
  driver_->wait(stream);
  usage.waiting_s += watch.seconds();
}

void Gpu::wait_with(const std::function<void()>& heartbeat) {
  const Stopwatch watch;
  while (!driver_->is_idle(Stream::main)) {
    heartbeat();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  usage.waiting_s += watch.seconds();
  wait();
}

const int* Gpu::stop_flag() {
  if (!stop_flag_) stop_flag_ = allocate_pinned(sizeof(int));
  return static_cast<int*>(stop_flag_.get());
}

void Gpu::stop() {
  if (!stop_flag_) return;
  const std::atomic_ref flag(*static_cast<int*>(stop_flag_.get()));
  flag = 1;
  wait();
  flag = 0;
}

}  // namespace burnscape
