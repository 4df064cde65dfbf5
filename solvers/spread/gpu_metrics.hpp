#pragma once

#include "kernels/device/buffer.hpp"
#include "solvers/spread/metric_store.hpp"

namespace burnscape {

/// GpuMetrics holds the travel-time metrics and flame parameters of one box on a GPU. A device model computes
/// them there. A host model's are computed on the host and copied.
class GpuMetrics {
 public:
  GpuMetrics(Gpu& gpu, Stream stream, std::size_t max_cells, bool with_flames);

  /// Takes the landscape of the next box, which has at most `max_cells`.
  void load(Raster<LandCell> land);
  /// Queues the loaded box's metrics in a steady problem's weather. It may be called for several in turn.
  void compute(const SpreadProblem& problem);

  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] View<const TravelTimeMetric> metrics() const { return {metrics_.data(), land_.box()}; }
  /// Returns a null view unless flame parameters were asked for.
  [[nodiscard]] View<const FlameParameters> flames() const { return {flames_.data(), land_.box()}; }

 private:
  /// An Upload is device memory with a page-locked twin, so that its copy overlaps the host's next read.
  struct Upload {
    std::shared_ptr<void> pinned;
    Buffer<std::byte> device;
  };

  template <class Value>
  const Value* send(std::span<const Value> values, Upload& upload);

  Gpu& gpu_;
  Stream stream_;
  Raster<LandCell> land_;
  const LandCell* land_on_device_ = nullptr;
  Upload land_upload_;
  Upload table_upload_;
  Upload wind_upload_;
  Buffer<TravelTimeMetric> metrics_;
  Buffer<FlameParameters> flames_;
};

}  // namespace burnscape
