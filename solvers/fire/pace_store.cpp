#include "solvers/fire/pace_store.hpp"

namespace burnscape {
namespace {

constexpr std::size_t tile_bytes = sizeof(Pace) * link_tile_side * link_tile_side;

Raster<Pace> build_paces(const FireModel& model, Box box) {
  const Raster<LandCell> land = model.landscape->read(box);
  const SurfaceWind wind = model.wind(box);
  const FireEnvironment environment = model.environment(wind);
  return tabulate(
      box, [&](Cell cell) { return pace_of_cell(environment, cell, land[cell], model.cell_per_tick_ms); });
}

}  // namespace

PaceStore::PaceStore(const FireModel& model, std::size_t budget_bytes)
    : model_(model), tiles_(budget_bytes / tile_bytes, [&model](Cell tile) {
        return build_paces(model, link_tiling.cells_of(tile));
      }) {}

Raster<Pace> PaceStore::read(Box box) {
  Raster<Pace> paces(box);
  for_each_cell(link_tiling.tiles_over(intersection(box, model_.landscape->grid().box())),
                [&](Cell tile) { paces.paste(*tiles_.get(tile)); });
  return paces;
}

}  // namespace burnscape
