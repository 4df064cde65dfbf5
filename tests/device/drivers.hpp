#pragma once

#include <cstring>

#include "base/pages.hpp"
#include "kernels/device/gpu_driver.hpp"
#include "kernels/spread/gpu_fronts.hpp"
#include "kernels/spread/gpu_kernels.hpp"

/// Drivers that stand between the product and a GPU, or in place of one.
namespace burnscape::test {

/// A FailingDriver is the first GPU, but one of its allocations fails, and so does the next attempt.
class FailingDriver final : public GpuDriver {
 public:
  /// Allocations count from 0.
  explicit FailingDriver(std::int64_t failing) : failing_(failing) {}

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    return Range{failing_, failing_ + 2}.contains(attempts_++) ? nullptr : real_->allocate(bytes);
  }

  [[nodiscard]] std::string name() const override { return real_->name(); }
  [[nodiscard]] std::size_t free_bytes() override { return real_->free_bytes(); }
  [[nodiscard]] std::vector<std::type_index> kernels() const override { return real_->kernels(); }
  [[nodiscard]] KernelFacts facts_of(std::type_index kernel) const override {
    return real_->facts_of(kernel);
  }
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override { return real_->allocate_pinned(bytes); }
  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    real_->copy(to, from, bytes, stream);
  }
  void clear(void* memory, std::size_t bytes, Stream stream) override { real_->clear(memory, bytes, stream); }
  void launch(std::type_index type, const void* kernel, const LaunchExtent& extent, Stream stream) override {
    real_->launch(type, kernel, extent, stream);
  }
  void time(Stream stream, const std::function<void()>& queue, double& total_s) override {
    real_->time(stream, queue, total_s);
  }
  [[nodiscard]] bool is_idle(Stream stream) override { return real_->is_idle(stream); }
  void wait(Stream stream) override { real_->wait(stream); }

 private:
  std::unique_ptr<GpuDriver> real_ = open_gpu(0);
  std::int64_t failing_;
  std::int64_t attempts_ = 0;
};

/// An IdleDriver has the size of an H100, and runs no kernel: it only says that every fire is on the map.
/// What remains is the host's own work, which can so be counted and timed at full scale without a GPU.
class IdleDriver final : public GpuDriver {
 public:
  [[nodiscard]] std::string name() const override { return "an idle device"; }
  [[nodiscard]] std::size_t free_bytes() override { return 68'000'000'000; }
  [[nodiscard]] std::vector<std::type_index> kernels() const override { return {}; }
  [[nodiscard]] KernelFacts facts_of(std::type_index kernel) const override {
    return {.resident_blocks = kernel == typeid(BurnFronts<Rothermel>) ? 264 : 2640};
  }
  std::shared_ptr<void> allocate(std::size_t bytes) override { return untouched_zeros(bytes); }
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override { return untouched_zeros(bytes); }
  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override {
    std::memcpy(to, from, bytes);
  }
  void clear(void* memory, std::size_t bytes, Stream /*stream*/) override {
    // Only the small arrays are ever read back.
    if (bytes < 8'000'000) std::memset(memory, 0, bytes);
  }
  void launch(std::type_index type, const void* kernel, const LaunchExtent& /*extent*/,
              Stream /*stream*/) override {
    if (type == typeid(BurnBatches<std::uint16_t>)) {
      const auto& job = *static_cast<const BurnBatches<std::uint16_t>*>(kernel);
      for (BatchResult& result : std::span(job.results, job.batch_count)) result.is_fire = UINT32_MAX;
    } else if (type == typeid(BurnFronts<Rothermel>)) {
      const FrontJob& job = static_cast<const BurnFronts<Rothermel>*>(kernel)->job;
      for (FrontResult& result : std::span(job.results, job.fire_count)) result.is_fire = 1;
    }
  }
  void time(Stream /*stream*/, const std::function<void()>& queue, double& /*total_s*/) override { queue(); }
  [[nodiscard]] bool is_idle(Stream /*stream*/) override { return true; }
  void wait(Stream /*stream*/) override {}
};

}  // namespace burnscape::test
