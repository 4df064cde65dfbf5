#pragma once

#include <array>

#include "solvers/fire/pace_store.hpp"

namespace burnscape {

/// The links that leave the cells of one tile, in row-major order of those cells.
template <class Tick>
struct LinkTile {
  using RowMasks = std::array<std::uint64_t, link_tile_side>;

  std::vector<std::uint32_t> starts;  ///< Each cell's first link, and then the number of links.
  std::vector<Link<Tick>> links;
  RowMasks mapped{};
  RowMasks burnable{};
  RowMasks on_edge{};

  static constexpr std::size_t most_bytes =
      (most_links * sizeof(Link<Tick>) + sizeof(std::uint32_t)) * link_tile_side * link_tile_side;
  [[nodiscard]] std::size_t bytes() const {
    return std::span(starts).size_bytes() + std::span(links).size_bytes();
  }

  static bool has(const RowMasks& masks, Cell cell) {
    return ((masks[cell.row % link_tile_side] >> (cell.column % link_tile_side)) & 1) != 0;
  }
};

/// Link times depend on the weather and not on the fire, so all fires share them. They are built by tile,
/// where fire goes. Safe to share between threads.
template <class Tick>
class LinkStore {
 public:
  LinkStore(const FireModel& model, std::size_t budget_bytes);

  [[nodiscard]] const FireModel& model() const { return paces_.model(); }
  std::shared_ptr<const LinkTile<Tick>> tile(Cell place) { return tiles_.get(place); }

 private:
  LinkTile<Tick> build(Cell place);

  PaceStore paces_;
  TileCache<LinkTile<Tick>> tiles_;
};

}  // namespace burnscape
