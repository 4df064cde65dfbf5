#pragma once

#include "api/context.hpp"
#include "model/exposure.hpp"

namespace burnscape {

struct Inputs;

/// A CaseExposure holds a case's values and districts, read and checked.
struct CaseExposure : Exposure {
  std::vector<double> amounts;  ///< The sum of each value over mapped ground.
  std::vector<std::string> district_names;
  Raster<std::uint64_t>
      tile_digests;  ///< The sum of the values' signatures and places, for each storage tile.
  std::unique_ptr<ExposureTiles> tiles;
};

/// Returns the reach of a file's values or assets in cells. Refuses one that is less than a cell, or too
/// long.
double reach_in_cells(double reach_m, const InputFile& file, const Grid& grid);
/// Names a treatment by its file and its filter.
std::string describe(const Treatment& treatment);

/// Collective. Reads `output.values` and `output.areas`, and adds them to the products of the fires.
void open_exposure(Context& context, Inputs& inputs);
/// Collective. Finds how much ground each treatment changes, says so, and warns of one that changes none.
void measure_treatments(Context& context, Inputs& inputs);

}  // namespace burnscape
