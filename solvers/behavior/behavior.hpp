#pragma once

#include "kernels/behavior/device_models.hpp"
#include "solvers/behavior/host_models.hpp"

namespace burnscape {

/// HeadFires fills `fires` with the head fires of a run of cells along a row, from `first` eastward. The
/// model is chosen once for the run, and not for each cell. `factors` may be null. One thread at a time may
/// call it.
using HeadFires = std::function<void(Cell first, const LandCell* land, const SiteFactors* factors,
                                     std::span<HeadFire> fires)>;

/// A Behavior is a case's behaviour model, prepared for one weather.
struct Behavior {
  DeviceModelOr<MappedRothermel, Formula> model;
  std::shared_ptr<const void> table;  ///< Keeps the memory of the model's `table` alive.

  [[nodiscard]] Raster<SiteFactors> site_factors(const Raster<LandCell>& land) const;
  /// Returns the head fires of a box, which may reach beyond the grid. The Behavior must outlive them.
  [[nodiscard]] HeadFires over(Box cells, const Conditions& conditions, SurfaceWind wind_20ft) const;
};

/// A BehaviorSource prepares the model for a weather, whose wind it must not read: weathers that differ only
/// in wind share one Behavior. The source must outlive what it returns.
using BehaviorSource = std::function<Behavior(const Conditions&)>;

/// Chooses a case's behaviour model. `local` may be null.
BehaviorSource make_behavior_source(const Case& settings, const LandscapeSource& landscape,
                                    const MoistureSource& moisture,
                                    const std::shared_ptr<const LocalSources>& local);

}  // namespace burnscape
