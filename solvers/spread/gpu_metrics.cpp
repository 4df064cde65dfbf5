#include "solvers/spread/gpu_metrics.hpp"

#include "kernels/spread/gpu_kernels.hpp"

namespace burnscape {

GpuMetrics::GpuMetrics(Gpu& gpu, Stream stream, std::size_t max_cells, bool with_flames)
    : gpu_(gpu),
      stream_(stream),
      metrics_(&gpu, max_cells),
      flames_(with_flames ? Buffer<FlameParameters>(&gpu, max_cells) : Buffer<FlameParameters>()) {}

void GpuMetrics::load(Raster<LandCell> land) {
  land_ = std::move(land);
  land_on_device_ = nullptr;
}

template <class Value>
const Value* GpuMetrics::send(std::span<const Value> values, Upload& upload) {
  if (values.empty()) return nullptr;
  const std::size_t bytes = values.size_bytes();
  // Allocating waits for the device, so a buffer gets room for a wind mesh that is a few columns larger.
  if (upload.device.size() < bytes)
    upload = {gpu_.allocate_pinned(bytes + bytes / 8), {&gpu_, bytes + bytes / 8}};
  std::memcpy(upload.pinned.get(), values.data(), bytes);
  gpu_.copy(upload.device.data(), upload.pinned.get(), bytes, stream_);
  return reinterpret_cast<const Value*>(upload.device.data());
}

void GpuMetrics::compute(const SpreadProblem& problem) {
  const Box box = land_.box();
  const auto run = [&]<class Model>(Model model) {
    if constexpr (DeviceModel<Model>) {
      const SurfaceWind wind = problem.wind(box);
      SurfaceWindView view = wind.view();
      // The last box's kernels must finish before their buffers are written again.
      gpu_.wait(stream_);
      if (land_on_device_ == nullptr) land_on_device_ = send(std::as_const(land_).values(), land_upload_);
      view.mesh.values = send(std::span(view.mesh.values, view.mesh.box.area()), wind_upload_);
      if constexpr (requires { model.table; })
        model.table = {send(model.table, table_upload_), model.table.size()};
      gpu_.launch(ComputeMetrics<Model>{model,
                                        view,
                                        {land_on_device_, box},
                                        problem.metric_terms(),
                                        {metrics_.data(), box},
                                        {flames_.data(), box}},
                  {box}, stream_);
    } else {
      const CellMetrics found = compute_metrics(problem, land_, flames_.size() > 0);
      gpu_.wait(stream_);
      metrics_.write(found.metrics.values());
      flames_.write(found.flames.values());
    }
  };
  std::visit(run, problem.behavior.model);
}

}  // namespace burnscape
