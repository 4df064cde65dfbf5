#pragma once

#include <unordered_map>

#include "model/exposure.hpp"
#include "tally/accumulate.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// FireEffects gathers, for each fire of a batch, the products that depend on its own cells: its change in
/// value, its area in each district, and its footprint.
class FireEffects {
 public:
  explicit FireEffects(const Products& products) : products_(products) {}

  /// Makes the storage tile that holds a cell the one to which `add` refers.
  void open_tile(Cell cell);

  /// The view's lanes begin at `first_lane` of the batch.
  template <class Tick, int lanes>
  void add(const CellBurn<Tick, lanes>& burn, int first_lane) {
    if (products_.min_footprint_cells) {
      std::uint32_t* rows = footprint_row(burn.cell) + first_lane;
      const std::uint32_t bit = 1U << (burn.cell.column % scar_tiling.side);
      for (int lane = 0; lane < lanes; ++lane) rows[lane] |= burn.left[lane] != 0 ? bit : 0;
    }
    if (!tile_) return;
    if (!tile_->changes.empty()) add_values(burn, first_lane);
    if (tile_->districts.districts_of.size() == 1) return;
    std::int64_t* cells = cells_in_piece(tile_->districts.pieces[burn.cell]) + first_lane;
    for (int lane = 0; lane < lanes; ++lane) cells[lane] += burn.left[lane] != 0 ? 1 : 0;
  }

  /// Adds the records of the fires whose bits are set in `is_fire`, and the layers of reaches. Call it once.
  void finish(std::span<const Ignition> fires, std::uint32_t is_fire, std::span<const std::int64_t> cells,
              std::uint64_t weight, Tally& tally);

 private:
  template <class Value>
  using PerLane = std::array<Value, batch_lanes>;
  /// For each lane, 0 if its fire did not come, and otherwise the number of its flame's class, from 1.
  using Classes = PerLane<std::uint8_t>;
  struct Reached {
    ReachedSite site;
    std::shared_ptr<const ExposureTile> tile;
    Classes worst{};
  };

  template <class Tick, int lanes>
  void add_values(const CellBurn<Tick, lanes>& burn, int first_lane) {
    const std::uint32_t first = tile_->first_change[burn.cell];
    const bool is_near_site = !tile_->is_near_site.box().empty() && tile_->is_near_site[burn.cell] != 0;
    if (first == 0 && !is_near_site) return;
    Tick classes[lanes];
    for (int lane = 0; lane < lanes; ++lane) classes[lane] = burn.left[lane] != 0 ? 1 : 0;
    for (int index = 0; index < products_.breaks.count; ++index) {
      const Tick lowest_cm = products_.breaks.cm[index];
      for (int lane = 0; lane < lanes; ++lane) classes[lane] += burn.flame_cm[lane] >= lowest_cm ? 1 : 0;
    }
    const std::int64_t* changes = &tile_->changes[first];
    for (int lane = 0; lane < lanes; ++lane) changes_[first_lane + lane] += changes[classes[lane]];
    if (!is_near_site) return;
    Classes all{};
    std::copy_n(classes, lanes, &all[first_lane]);
    reach_sites(burn.cell, all);
  }

  void reach_sites(Cell burned, const Classes& classes);
  std::uint32_t* footprint_row(Cell cell) {
    const Cell tile{cell.column / scar_tiling.side, cell.row / scar_tiling.side};
    if (footprint_ == nullptr || tile != footprint_tile_) open_footprint(tile);
    return (*footprint_)[cell.row % scar_tiling.side].data();
  }
  void open_footprint(Cell tile);
  std::int64_t* cells_in_piece(std::uint32_t piece) {
    if (piece != piece_) open_piece(piece);
    return piece_cells_.data();
  }
  /// Credits the districts of the last piece with its cells, and begins another.
  void open_piece(std::uint32_t piece);
  void settle_sites(std::uint64_t weight, Tally& tally);
  void list_districts(const Ignition& fire, int lane, Tally& tally) const;
  void list_footprint(std::int64_t fire, int lane, Tally& tally) const;

  const Products& products_;
  std::shared_ptr<const ExposureTile> tile_;
  PerLane<std::int64_t> changes_{};
  std::unordered_map<std::int64_t, Reached> reached_;
  std::uint32_t piece_ = 0;
  PerLane<std::int64_t> piece_cells_{};
  std::map<int, PerLane<std::int64_t>> district_cells_;
  using FootprintTile = std::array<PerLane<std::uint32_t>, scar_tiling.side>;
  std::map<std::pair<int, int>, FootprintTile> footprints_;  ///< By the tile's row and column.
  Cell footprint_tile_;
  FootprintTile* footprint_ = nullptr;
};

}  // namespace burnscape
