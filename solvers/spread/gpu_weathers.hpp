#pragma once

#include "kernels/spread/gpu_ground.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// Returns whether a GPU can work out a case's wind and fire behaviour by itself.
bool has_device_weather(const SpreadProblem& problem);

/// GpuWeathers gather the distinct weathers of one launch, in a case that `has_device_weather`.
class GpuWeathers {
 public:
  explicit GpuWeathers(std::shared_ptr<const FireSources> sources) : sources_(std::move(sources)) {}

  /// Returns a weather's index.
  std::uint32_t add(const Conditions& weather) {
    return indices_.try_emplace(weather, static_cast<std::uint32_t>(indices_.size())).first->second;
  }
  [[nodiscard]] std::size_t size() const { return indices_.size(); }

  /// Makes every weather's table of fuels and recipe for the wind. The members below need this first.
  void pack(int threads);
  [[nodiscard]] std::span<const GpuWeather> weathers() const { return weathers_; }
  [[nodiscard]] std::span<const std::byte> parcel() const { return parcel_.bytes(); }
  /// This holds a model of the type that all the weathers have.
  [[nodiscard]] const DeviceModelOr<>& model() const { return model_; }

 private:
  std::shared_ptr<const FireSources> sources_;
  std::map<Conditions, std::uint32_t> indices_;
  std::vector<GpuWeather> weathers_;
  Parcel parcel_;
  DeviceModelOr<> model_;
};

}  // namespace burnscape
