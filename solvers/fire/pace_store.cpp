#include "solvers/fire/pace_store.hpp"

#include "solvers/fire/head_fires.hpp"

namespace burnscape {
namespace {

std::size_t land_bytes(FireModels models, std::size_t budget_bytes) {
  return models.size() > 1 ? budget_bytes / 2 : 0;
}

}  // namespace

PaceStore::PaceStore(FireModels models, std::size_t budget_bytes, bool with_blazes)
    : models_(models),
      with_blazes_(with_blazes),
      land_(land_bytes(models, budget_bytes) / (link_tile_cells * (sizeof(LandCell) + sizeof(Exposure))),
            [this](Cell place, int scenario) { return read_land(place, models_[scenario]); }),
      tiles_((budget_bytes - land_bytes(models, budget_bytes)) /
                 (link_tile_cells * (sizeof(Pace) + (with_blazes ? sizeof(Blaze) : 0))),
             [this](Cell place, int scenario) { return build(place, models_[scenario]); }) {}

PaceStore::LandTile PaceStore::read_land(Cell place, const FireModel& model) {
  const FireEnvironment calm = model.environment({});
  Raster<LandCell> land = model.landscape->read(link_tiling.cells_of(place));
  Raster<Exposure> exposures = tabulate(land.box(), [&](Cell cell) { return exposure_of(calm, land[cell]); });
  return {std::move(land), std::move(exposures)};
}

PaceStore::Tile PaceStore::build(Cell place, const FireModel& model) {
  const Box box = link_tiling.cells_of(place);
  const std::shared_ptr<const LandTile> ground = land_.get(place, model.fuels_from);
  HeadFires heads(model, box);
  const double cell_m = model.landscape->grid().cell_m;
  Tile tile{Raster<Pace>(box), Raster<Blaze>(with_blazes_ ? box : Box{})};
  // Each cell's arithmetic is one long chain. Short loops let the processor work on several cells' at once.
  std::array<HeadFire, link_tile_side> fires;
  for (int row = box.north; row < box.south; ++row) {
    const Box line{box.west, row, box.east, row + 1};
    const auto fire_at = [&](Cell cell) -> HeadFire& { return fires[cell.column - box.west]; };
    for_each_cell(line, [&](Cell cell) {
      fire_at(cell) = heads.at(cell, ground->land[cell], ground->exposures[cell]);
    });
    for_each_cell(line, [&](Cell cell) {
      tile.paces[cell] =
          pace_of_cell(heads.environment(), fire_at(cell), ground->land[cell], model.cell_per_tick_ms);
    });
    for_each_cell(with_blazes_ ? line : Box{}, [&](Cell cell) {
      tile.blazes[cell] = make_blaze(fire_at(cell), ground->land[cell].canopy, model.spots(), cell_m,
                                     cell_m / model.cell_per_tick_ms);
    });
  }
  return tile;
}

}  // namespace burnscape
