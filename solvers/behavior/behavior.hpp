#pragma once

#include "kernels/behavior/device_models.hpp"
#include "solvers/behavior/fbp_weather.hpp"
#include "solvers/behavior/host_models.hpp"

namespace burnscape {

/// A BehaviorRun holds the head fires of a run of cells, and the wind in which they burn.
struct alignas(sizeof(Floats)) BehaviorRun {
  FireRun fires;
  Vector2<Floats> wind_20ft_ms;
};

/// HeadFires returns the behaviour of the run that begins at `first`. The model is chosen once for the run,
/// and not for each cell. One thread at a time may call it.
using HeadFires = std::function<BehaviorRun(Cell first, const LandRun& land)>;

/// A Behavior is a case's behaviour model, prepared for one weather.
struct Behavior {
  DeviceModelOr<MappedRothermel, ConditionedRothermel, Formula, MappedFbp> model;
  std::shared_ptr<const void> table;  ///< Keeps the memory of the model's `table` alive.

  /// Returns the head fires of a box, which may reach beyond the grid. The Behavior must outlive them.
  [[nodiscard]] HeadFires over(Box cells, const Conditions& conditions, SurfaceWind wind_20ft) const;
};

/// A BehaviorSource prepares the model for a weather, whose wind it must not read: weathers that differ only
/// in wind share one Behavior. Any thread may call it. The source must outlive what it returns.
using BehaviorSource = std::function<Behavior(const Conditions&)>;

/// Chooses a case's behaviour model. `local` may be null. The settings must outlive the source.
BehaviorSource make_behavior_source(const Case& settings, const LandscapeSource& landscape,
                                    const MoistureSource& moisture,
                                    const std::shared_ptr<const LocalSources>& local);

}  // namespace burnscape
