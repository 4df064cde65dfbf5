#pragma once

#include <bit>
#include <memory>

#include "kernels/spread/lane_kernels.hpp"
#include "solvers/spread/link_store.hpp"

namespace burnscape {

/// A window throws WindowFull when it would pass its memory limit. It must then be released.
class WindowFull : public std::exception {};

/// A Window holds the lanes of one batch's fires over a box of link tiles, which grows as the fires do.
/// Between batches it is all zeros, so moving it costs nothing, and the system gives it memory only where
/// fire has been.
template <class Tick>
class Window {
 public:
  /// A Visit is a tile that fire has entered: its links, and a mask of the burned cells in each row.
  struct Visit {
    std::shared_ptr<const LinkTile<Tick>> links;
    std::array<std::uint64_t, link_tile_side> burned{};
  };

  /// With `keeps_arrivals`, the window's memory also counts a raster of times for each lane.
  Window(LinkStore<Tick>& links, bool keeps_arrivals, bool keeps_flames)
      : links_(links), keeps_arrivals_(keeps_arrivals), lane_arrays_(keeps_flames ? 3 : 1) {}

  /// Moves the empty window to the next batch's first tile. It keeps its shape, since neighbouring fires tend
  /// to go the same way.
  void move_to(Cell tile, int links_from, std::size_t max_bytes);
  void release();

  /// Returns the memory of the pages touched and of the links held.
  [[nodiscard]] std::size_t bytes() const;

  /// Returns a tile's Visit, and makes room for every link that leaves it. That may invalidate pointers into
  /// the window.
  Visit& visit(Cell tile) {
    Visit* known = visit_of_.box().contains(tile) ? visit_of_[tile] : nullptr;
    return known != nullptr ? *known : first_visit(tile);
  }

  /// Calls `use(west_end, burned, links)` for each row of a visited tile that has a mask of burned cells.
  template <class Use>
  void for_each_burned_row(Use&& use) const {
    for (const auto& [tile, known] : visits_) {
      const Box box = link_tiling.cells_of(tile);
      for (int row = 0; row < link_tile_side; ++row) {
        if (known.burned[row] != 0) use(Cell{box.west, box.north + row}, known.burned[row], *known.links);
      }
    }
  }

  [[nodiscard]] Segment<Tick> segment_at(Cell west_end, const LinkTile<Tick>& tile) const {
    return {lanes_at(west_end), changed_at(west_end), stride_,
            &tile.starts[LinkTile<Tick>::index_of(west_end)], tile.links.data()};
  }

  /// Calls `use(lane, from, ember, left)` for each ember from some cells of a row that lands within the
  /// duration, in another cell of the grid. `use` may grow the window.
  template <class Use>
  void for_each_ember(Cell west_end, std::uint64_t cells, const LinkTile<Tick>& tile,
                      const LaneKernels<Tick>& kernels, const EmberKeys& keys, Use&& use) const {
    for (cells &= tile.torching[west_end.row % link_tile_side]; cells != 0; cells &= cells - 1) {
      const Cell from{west_end.column + std::countr_zero(cells), west_end.row};
      const std::uint32_t cell_key = Spotting::key_of(from);
      for (std::uint32_t lanes = kernels.throwers(*lanes_at(from), keys, cell_key); lanes != 0;
           lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const Ember ember = keys.spotting.ember(tile.plumes[LinkTile<Tick>::index_of(from)], from,
                                                Spotting::draw(keys.of_fire[lane], cell_key));
        const Tick left = lanes_at(from)->left[lane];
        if (left > ember.ticks && ember.landing != from && grid_.contains(ember.landing))
          use(lane, from, ember, static_cast<Tick>(left - ember.ticks));
      }
    }
  }

  /// Forgets the visits. The caller has cleared their burned cells.
  void forget_visits();

  [[nodiscard]] std::int64_t visited_cells() const { return std::ssize(visits_) * link_tile_cells; }
  [[nodiscard]] Box visited_tiles() const { return visited_; }
  [[nodiscard]] Box cells() const { return cells_; }

  [[nodiscard]] Lanes<Tick>* lanes_at(Cell cell) const { return lanes_ + offset_of(cell); }
  [[nodiscard]] FlameLanes<Tick>* flames_at(Cell cell) const {
    return reinterpret_cast<FlameLanes<Tick>*>(lanes_ + stride_ * cells_.height()) + offset_of(cell);
  }
  [[nodiscard]] std::uint8_t* changed_at(Cell cell) const { return changed_ + offset_of(cell); }

 private:
  static constexpr std::size_t arrival_bytes_per_tile = link_tile_cells * batch_lanes * sizeof(float);

  [[nodiscard]] std::ptrdiff_t offset_of(Cell cell) const {
    return (cell.row - cells_.north) * stride_ + (cell.column - cells_.west);
  }
  [[nodiscard]] std::size_t cell_bytes() const { return lane_arrays_ * sizeof(Lanes<Tick>) + 1; }
  [[nodiscard]] std::size_t tile_bytes() const { return link_tile_cells * cell_bytes(); }
  Visit& first_visit(Cell tile);
  void grow_to(Box tiles);
  void touch_around(Cell tile);

  LinkStore<Tick>& links_;
  Box grid_ = links_.grid().box();
  bool keeps_arrivals_;
  std::size_t lane_arrays_;
  int links_from_ = 0;
  std::size_t max_bytes_ = SIZE_MAX;
  Cell anchor_;
  Box cells_;
  std::ptrdiff_t stride_ = 0;
  std::shared_ptr<void> memory_;
  Lanes<Tick>* lanes_ = nullptr;
  std::uint8_t* changed_ = nullptr;
  std::list<std::pair<Cell, Visit>> visits_;
  Raster<Visit*> visit_of_;
  Box visited_;
  std::size_t link_bytes_ = 0;
  std::vector<bool> touched_;  ///< Whether each tile-sized part of the window's memory has been written.
  std::size_t touched_tiles_ = 0;
};

}  // namespace burnscape
