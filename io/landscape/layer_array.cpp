#include "io/landscape/layer_array.hpp"

#include "io/landscape/band_names.hpp"
#include "io/landscape/layer_units.hpp"

namespace burnscape {
namespace {

bool are_centres(std::span<const double> found, double first, double step) {
  for (double index = 0; const double place : found) {
    if (!(std::fabs(place - first - step * index++) <= 0.05 * std::fabs(step))) return false;
  }
  return true;
}

void require_on_grid(const LayerArray& array, const InputFile& name, const Grid& grid) {
  const Box box = array.values.box();
  if (box != grid.box())
    throw FileError(name,
                    " has {} rows and {} columns, and the working grid has {} and {}; give it that shape",
                    box.height(), box.width(), grid.rows, grid.columns);
  const Vec2 first = grid.centre_of({});
  OGRSpatialReference crs;
  if (!array.crs_wkt.empty() && array.crs_wkt != grid.crs_wkt) crs.importFromWkt(array.crs_wkt.c_str());
  if (!are_centres(array.eastings, first.x, grid.cell_m) ||
      !are_centres(array.northings, first.y, -grid.cell_m) ||
      (!crs.IsEmpty() && !shares_crs(grid, east_first(crs))))
    throw FileError(name, " has other coordinates than the working grid, which is {}; resample it to that",
                    description_of(grid));
}

}  // namespace

InputFile array_name(Layer layer) { return {fmt::format("the array of {}", name_of(layer))}; }

std::unique_ptr<LayerReader> reader_of(Layer layer, const LayerArray& array, const Grid& grid) {
  const InputFile name = array_name(layer);
  require_on_grid(array, name, grid);
  const std::optional<LayerUnit> unit =
      layer == Layer::fuel || array.unit.empty() ? LayerUnit{} : parse_layer_unit(layer, array.unit);
  if (!unit) throw FileError(name, " has the unit '{}'; use {}", array.unit, units_of(layer));
  return std::make_unique<LayerReader>(layer,
                                       InputBand(name, {"", in_memory(grid, array.values.values())}, 1),
                                       BandUnit{*unit, UnitSource::case_file});
}

}  // namespace burnscape
