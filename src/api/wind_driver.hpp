#pragma once

#include "api/output_transaction.hpp"
#include "run/spread_setup.hpp"

namespace burnscape {

/// A FireWind is the wind that fires read.
struct FireWind {
  WindSource at_20ft;
  MeshWindSource on_mesh;  ///< This is empty for a uniform wind.
  WindStatistics statistics;
  std::optional<Speedup> speedup;
};

/// Returns the memory that is left for fires while they read a solved wind. Throws if that is too little.
MemoryPlan memory_beside_wind(const Inputs& inputs);

/// A WindDriver solves a case's wind, patch by patch. Calls are collective. It must outlive its winds.
class WindDriver {
 public:
  /// Solved patches are kept in `folder`/wind, which all ranks must see, or in memory if `folder` is empty.
  /// With a `ground`, the wind is solved over that case's landscape, and near its fires.
  WindDriver(Context& context, const Inputs& inputs, WindOptions options, const std::filesystem::path& folder,
             const Inputs* ground = nullptr);
  WindDriver(const WindDriver&) = delete;
  WindDriver& operator=(const WindDriver&) = delete;

  /// Returns the first weather's wind at the case's output height.
  [[nodiscard]] MeshWind everywhere();
  /// With a `reach`, the wind is solved only within so many cells of where fires start.
  [[nodiscard]] FireWind for_fires(std::optional<int> reach);

 private:
  MeshWind solve(double height_m, std::optional<int> reach);
  /// Returns the solved fields, weighted and capped as they are in one weather.
  [[nodiscard]] MeshWind under(MeshWind wind, const Conditions& weather) const;

  Context& context_;
  const Inputs& inputs_;
  const Inputs& ground_;
  WindOptions options_;
  std::shared_ptr<WindCache> patches_ = inputs_.kept_wind.patches;
};

}  // namespace burnscape
