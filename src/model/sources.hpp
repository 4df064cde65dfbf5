#pragma once

#include <functional>

#include "model/formulas.hpp"
#include "model/periods.hpp"
#include "model/wind_field.hpp"

/// The interfaces through which fires get their weather. Any thread may call a source, and none sends a
/// message. A cell's value depends only on the cell and the conditions, never on the box that was asked for.
namespace burnscape {

/// A WeatherSource returns the periods through which the fires of a scenario spread, in order of time.
using WeatherSource = std::function<std::vector<Period>(int scenario)>;

/// A WindSource returns the wind at `Case::fire_wind_height_m`. It throws UnsolvedWind for a box whose wind
/// has not been solved.
using WindSource = std::function<SurfaceWind(Box cells, const Conditions&)>;

/// A MeshWindSource returns the same wind as a recipe over solved fields, which a GPU can follow by itself.
using MeshWindSource = std::function<MeshWind(const Conditions&)>;

/// MoistureMaps hold fuel moistures as fractions, in the order of `moisture_members`. A class whose raster is
/// empty takes its value from the case's table.
using MoistureMaps = std::array<Raster<double>, moisture_members.size()>;
/// A MoistureSource returns the moistures that vary from cell to cell, over a box within the grid.
using MoistureSource = std::function<MoistureMaps(Box cells, const Conditions&)>;

struct LandRun;
struct MoistureRun;
/// DeadMoistures returns the dead moistures of a run of cells in one weather, with that weather's
/// perturbation.
using DeadMoistures = std::function<MoistureRun(const LandRun&)>;
/// A DeadMoistureSource gives moistures that follow from each cell's own ground and canopy, and so need no
/// raster. They replace all other dead moistures. The source must outlive what it returns.
using DeadMoistureSource = std::function<DeadMoistures(const Conditions&)>;

/// A LayerSource returns one band of a user's raster over a box within the grid, with NaN where it has no
/// data.
using LayerSource = std::function<Raster<double>(Box cells, int band)>;

/// LocalSources are a case's opened moisture rasters, formulas and formula layers, and its conditioning.
struct LocalSources {
  std::array<LayerSource, moisture_members.size()> moistures;  ///< Each gives fractions, or is empty.
  std::vector<LayerSource> layers;                             ///< In the order of `fire.layers`.
  FormulaSet formulas;
  DeadMoistureSource conditioned;  ///< Empty without `weather.conditioning`.
};

}  // namespace burnscape
