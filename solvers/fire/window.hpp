#pragma once

#include <cstdlib>
#include <memory>

#include "kernels/fire/lane_kernels.hpp"
#include "solvers/fire/link_store.hpp"

namespace burnscape {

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

  explicit Window(LinkStore<Tick>& links) : links_(links) {}

  /// Carries the empty window along with the clusters, whose fires tend to go the same way.
  void move_to(Cell tile);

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

  [[nodiscard]] Box cells() const { return cells_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] Lanes<Tick>* lanes_at(Cell cell) const { return lanes_ + offset_of(cell); }
  [[nodiscard]] std::uint8_t* changed_at(Cell cell) const { return changed_ + offset_of(cell); }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  [[nodiscard]] std::ptrdiff_t offset_of(Cell cell) const {
    return (cell.row - cells_.north) * stride_ + (cell.column - cells_.west);
  }
  Visit& first_visit(Cell tile);
  void grow_to(Box tiles);

  LinkStore<Tick>& links_;
  Cell anchor_;
  Box cells_;
  std::ptrdiff_t stride_ = 0;
  std::unique_ptr<void, Free> memory_;
  Lanes<Tick>* lanes_ = nullptr;
  std::uint8_t* changed_ = nullptr;
  std::list<std::pair<Cell, Visit>> visits_;
  Raster<Visit*> visit_of_;
};

}  // namespace burnscape
