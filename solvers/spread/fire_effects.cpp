#include "solvers/spread/fire_effects.hpp"

namespace burnscape {

void FireEffects::open_tile(Cell cell) {
  if (products_.exposure == nullptr) return;
  open_piece(0);
  tile_ = products_.exposure->get(storage_tiling.tile_of(cell));
}

void FireEffects::open_footprint(Cell tile) {
  footprint_tile_ = tile;
  footprint_ = &footprints_[{tile.row, tile.column}];
}

void FireEffects::open_piece(std::uint32_t piece) {
  if (piece_ != 0) {
    for (const int district : tile_->districts.districts_of[piece_]) {
      PerLane<std::int64_t>& cells = district_cells_[district];
      std::ranges::transform(cells, piece_cells_, cells.begin(), std::plus<>());
    }
  }
  piece_cells_ = {};
  piece_ = piece;
}

void FireEffects::reach_sites(Cell burned, const Classes& classes) {
  const Exposure& exposure = products_.exposure->exposure;
  const Box grid = exposure.landscape->grid().box();
  const auto place_of = [](const ReachedSite& site) { return std::pair(site.cell.row, site.cell.column); };
  for (std::size_t reach = 0; reach < exposure.reaches.size(); ++reach) {
    const std::vector<ReachedSite>& sites = tile_->sites[reach];
    const int rows = columns_within(exposure.reaches[reach], 0);
    auto site = sites.begin();
    for (int row = burned.row - rows; row <= burned.row + rows; ++row) {
      const int columns = columns_within(exposure.reaches[reach], row - burned.row);
      site =
          std::ranges::lower_bound(site, sites.end(), std::pair(row, burned.column - columns), {}, place_of);
      for (; site != sites.end() && place_of(*site) <= std::pair(row, burned.column + columns); ++site) {
        Reached& reached = reached_[site->reach * grid.area() + grid.index_of(site->cell)];
        if (!reached.tile) reached = {*site, tile_};
        for (int lane = 0; lane < batch_lanes; ++lane)
          reached.worst[lane] = std::max(reached.worst[lane], classes[lane]);
      }
    }
  }
}

void FireEffects::settle_sites(std::uint64_t weight, Tally& tally) {
  const int classes = products_.breaks.count + 1;
  for (const auto& [key, reached] : reached_) {
    const ReachedSite& site = reached.site;
    std::array<std::uint64_t, max_flame_breaks + 2> fires_in{};
    for (int lane = 0; lane < batch_lanes; ++lane) {
      changes_[lane] += reached.tile->changes[site.changes + reached.worst[lane]];
      ++fires_in[reached.worst[lane]];
    }
    for (int index = 0; index < classes; ++index) {
      if (const std::uint64_t fires = fires_in[index + 1])
        tally.layers[products_.layers.reaches + site.reach * classes + index].around(site.cell)[site.cell] +=
            weight * fires;
    }
  }
}

void FireEffects::list_districts(const Ignition& fire, int lane, Tally& tally) const {
  const auto tile = products_.exposure->get(storage_tiling.tile_of(fire.origin()));
  const std::vector<int>& homes = tile->districts.districts_of[tile->districts.pieces[fire.origin()]];
  for (const auto& [district, cells] : district_cells_) {
    if (cells[lane] > 0 && std::ranges::count(homes, district) == 0)
      tally.districts.push_back({fire.number, cells[lane], district, 0});
  }
  for (const int home : homes)
    tally.districts.push_back(
        {fire.number, district_cells_.contains(home) ? district_cells_.at(home)[lane] : 0, home, 1});
}

void FireEffects::list_footprint(std::int64_t fire, int lane, Tally& tally) const {
  for (const auto& [place, rows] : footprints_) {
    FootprintRecord record{fire, {place.second, place.first}};
    for (int row = 0; row < scar_tiling.side; ++row) record.rows[row] = rows[row][lane];
    if (record.rows != ScarRows{}) tally.footprints.push_back(record);
  }
}

void FireEffects::finish(std::span<const Ignition> fires, std::uint32_t is_fire,
                         std::span<const std::int64_t> cells, std::uint64_t weight, Tally& tally) {
  open_piece(0);
  settle_sites(weight, tally);
  for (int lane = 0; lane < std::ssize(fires); ++lane) {
    if ((is_fire >> lane & 1) == 0) continue;
    const Ignition& fire = fires[lane];
    if (cells[lane] >= products_.min_footprint_cells.value_or(INT64_MAX))
      list_footprint(fire.number, lane, tally);
    if (products_.exposure == nullptr) continue;
    const Exposure& exposure = products_.exposure->exposure;
    if (changes_[lane] != 0)
      tally.changes.push_back({fire.number, static_cast<double>(changes_[lane]) * exposure.unit});
    if (exposure.districts) list_districts(fire, lane, tally);
  }
}

}  // namespace burnscape
