#pragma once

#include <memory>

#include "kernels/fire/lane_kernels.hpp"
#include "solvers/fire/link_store.hpp"

namespace burnscape {

/// What a window throws rather than pass its limit. It must then be released.
class WindowFull : public std::exception {};

/// The state of one cluster's fires over a box of link tiles, which grows as they do. Between clusters it is
/// all zeros, so moving it costs nothing, and the system gives it memory only where fire has been.
template <class Tick>
class Window {
 public:
  /// What the window knows of a tile in which some cell has been relaxed.
  struct Visit {
    std::shared_ptr<const LinkTile<Tick>> links;
    std::array<std::uint64_t, link_tile_side> burned{};
  };

  /// With `keeps_arrivals` it leaves room for a raster of times for each lane.
  Window(LinkStore<Tick>& links, bool keeps_arrivals) : links_(links), keeps_arrivals_(keeps_arrivals) {}

  /// Carries the empty window along with the clusters, whose fires tend to go the same way.
  void move_to(Cell tile, std::size_t most_bytes);
  void release();

  /// The memory that it has touched, and the links that it holds on to.
  [[nodiscard]] std::size_t bytes() const;
  /// The most that any fire could need.
  [[nodiscard]] std::size_t bytes_for_whole_grid() const;

  /// Makes room for every link that leaves the tile. References into the window do not outlive this call.
  Visit& visit(Cell tile) {
    Visit* known = visit_of_.box().contains(tile) ? visit_of_[tile] : nullptr;
    return known != nullptr ? *known : first_visit(tile);
  }

  /// Calls `use(tile, visit)` for each tile visited.
  template <class Use>
  void for_each_visit(Use&& use) const {
    for (const auto& [tile, known] : visits_) use(tile, known);
  }

  /// Forgets the visits. The caller has cleared their burned cells.
  void forget_visits();

  [[nodiscard]] Box visited_tiles() const { return visited_; }
  [[nodiscard]] Box cells() const { return cells_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] Lanes<Tick>* lanes_at(Cell cell) const { return lanes_ + offset_of(cell); }
  [[nodiscard]] std::uint8_t* changed_at(Cell cell) const { return changed_ + offset_of(cell); }

 private:
  static constexpr std::size_t tile_cells = std::size_t{link_tile_side} * link_tile_side;
  static constexpr std::size_t tile_bytes = tile_cells * (sizeof(Lanes<Tick>) + 1);
  static constexpr std::size_t arrival_bytes_per_tile = tile_cells * cluster_lanes * sizeof(float);

  [[nodiscard]] std::ptrdiff_t offset_of(Cell cell) const {
    return (cell.row - cells_.north) * stride_ + (cell.column - cells_.west);
  }
  Visit& first_visit(Cell tile);
  void grow_to(Box tiles);
  void touch_around(Cell tile);

  LinkStore<Tick>& links_;
  bool keeps_arrivals_;
  std::size_t most_bytes_ = SIZE_MAX;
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
  std::vector<bool> touched_;  ///< By place in the window, wherever that has been.
  std::size_t touched_tiles_ = 0;
};

}  // namespace burnscape
