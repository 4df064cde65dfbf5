#pragma once

#include "model/scenarios.hpp"
#include "model/sources.hpp"

namespace burnscape {

/// Returns the source that cuts each scenario of a table into periods, by the case's stream, wind series and
/// burn period. Unless a model `reads_air`, a change of temperature or humidity starts no new
/// period. `weather` must outlive the source.
WeatherSource tabled_weather(const ScenarioTable& scenarios, const Weather& weather, bool reads_air);

/// Returns the source that reads the case's moisture rasters, or an empty one if the case has none. A class
/// that a scenario or a stream states is not read.
MoistureSource raster_moisture(const LocalSources& local);

}  // namespace burnscape
