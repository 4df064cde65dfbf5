#pragma once

#include <array>

#include "solvers/spread/land_tiles.hpp"
#include "solvers/spread/metric_store.hpp"

namespace burnscape {

/// RowMasks have a bit for each cell of a link tile, by row.
using RowMasks = std::array<std::uint64_t, link_tile_side>;

/// A LinkTile holds the links that leave the cells of one tile, in row-major order of those cells.
template <class Tick>
struct LinkTile {
  std::vector<std::uint32_t> starts;  ///< Each cell's first link, and then the number of links.
  std::vector<Link<Tick>> links;
  RowMasks mapped{};
  RowMasks burnable{};
  RowMasks on_edge{};
  RowMasks carries_fire{};
  RowMasks torching{};
  /// These three are empty unless flames or embers are wanted.
  std::vector<std::uint16_t> link_flames_cm;
  std::vector<std::uint16_t> head_flames_cm;
  std::vector<Plume> plumes;

  [[nodiscard]] std::size_t bytes() const {
    return std::span(starts).size_bytes() + std::span(links).size_bytes() +
           std::span(link_flames_cm).size_bytes() + std::span(head_flames_cm).size_bytes() +
           std::span(plumes).size_bytes();
  }
  static int index_of(Cell cell) {
    return cell.row % link_tile_side * link_tile_side + cell.column % link_tile_side;
  }
  static bool has(const RowMasks& masks, Cell cell) {
    return ((masks[cell.row % link_tile_side] >> (cell.column % link_tile_side)) & 1) != 0;
  }
};

class LinkBuilder;

/// A LinkStore builds links tile by tile, where fire goes, and caches them. Link times depend on the weather
/// and not on the fire, so all fires share them. It is safe to share between threads.
template <class Tick>
class LinkStore {
 public:
  LinkStore(const SpreadProblems& problems, LandTiles& land, std::size_t budget_bytes, bool with_flames);

  [[nodiscard]] const Grid& grid() const { return problems_.front().landscape->grid(); }
  /// Returns a tile in the weather of the problems that have this `SpreadProblem::links_from`.
  std::shared_ptr<const LinkTile<Tick>> tile(Cell place, int links_from = 0) {
    return tiles_.get(place, links_from);
  }

 private:
  [[nodiscard]] std::size_t max_tile_bytes() const;
  LinkTile<Tick> build(Cell place, int scenario);

  SpreadProblems problems_;
  LandTiles& land_;
  bool with_flames_;
  std::size_t builder_bytes_;  ///< For the metrics that all builders keep.
  std::mutex idle_mutex_;
  std::vector<std::shared_ptr<LinkBuilder>> idle_;
  std::size_t builders_ = 0;
  TileCache<LinkTile<Tick>> tiles_;
};

}  // namespace burnscape
