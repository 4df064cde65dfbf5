#include "solvers/fire/cluster_sweeper.hpp"

#include <bit>

#include <cstring>

namespace burnscape {
namespace {

bool any_changed(const std::uint8_t* segment) {
  std::uint64_t any = 0;
  for (int start = 0; start < link_tile_side; start += sizeof any) {
    std::uint64_t word = 0;
    std::memcpy(&word, segment + start, sizeof word);
    any |= word;
  }
  return any != 0;
}

}  // namespace

template <class Tick>
bool ClusterSweeper<Tick>::burn(const Cluster& cluster, std::size_t most_bytes, Tally& tally) {
  // Memory that earlier clusters touched counts until it is released, which a failure does.
  const bool was_fresh = window_.bytes() == 0;
  std::optional<LaneFlags> lit = spread(cluster, at_ignition_, most_bytes);
  if (!lit && !was_fresh) lit = spread(cluster, at_ignition_, most_bytes);
  if (!lit) return false;

  const LaneFlags is_fire = *lit;
  const int lanes = static_cast<int>(cluster.size());
  for (int lane = 0; lane < lanes && options_.keep_arrivals; ++lane) {
    if (is_fire[lane]) tally.arrivals.push_back({cluster[lane].number, arrival_minutes(lane)});
  }
  const LaneTotals totals = harvest(tally.counts);
  for (int lane = 0; lane < lanes; ++lane) {
    if (!is_fire[lane]) continue;
    tally.fires.push_back(
        {cluster[lane].number, totals.cells[lane], cluster[lane].origin(), totals.reached_edge[lane] != 0});
  }
  return true;
}

template <class Tick>
std::size_t ClusterSweeper<Tick>::estimate_bytes(const Cluster& cluster, std::size_t most_bytes) {
  double bytes = 2 * static_cast<double>(most_bytes);
  for (Tick ticks = at_ignition_ / 2; ticks > 0; ticks /= 2) {
    if (!spread(cluster, ticks, most_bytes)) continue;
    // Area grows as the square of time, and a window is held twice while it is moved to a larger one.
    const double longer = static_cast<double>(at_ignition_) / ticks;
    bytes = std::max(bytes, 1.5 * longer * longer * static_cast<double>(window_.bytes()));
    break;
  }
  window_.release();
  return static_cast<std::size_t>(std::min(bytes, static_cast<double>(window_.bytes_for_whole_grid())));
}

template <class Tick>
auto ClusterSweeper<Tick>::spread(const Cluster& cluster, Tick ticks, std::size_t most_bytes)
    -> std::optional<LaneFlags> {
  window_.move_to(link_tiling.tile_of(cluster.front().cells.front()), most_bytes);
  try {
    LaneFlags is_fire;
    Box pending;
    for (int lane = 0; lane < std::ssize(cluster); ++lane)
      is_fire[lane] = ignite(cluster[lane], lane, ticks, pending);
    for (bool southward = true; !pending.empty(); southward = !southward) {
      options_.heartbeat();
      const Box relaxed = sweep(pending, southward);
      pending = relaxed.empty() ? relaxed : relaxed.grown(longest_link);
    }
    return is_fire;
  } catch (const WindowFull&) {
    window_.release();
    return std::nullopt;
  }
}

template <class Tick>
bool ClusterSweeper<Tick>::ignite(const Ignition& ignition, int lane, Tick ticks, Box& lit) {
  bool is_fire = false;
  for (const Cell cell : ignition.cells) {
    const LinkTile<Tick>& tile = *window_.visit(link_tiling.tile_of(cell)).links;
    is_fire = is_fire || tile.has(tile.mapped, cell);
    if (!tile.has(tile.burnable, cell)) continue;
    window_.lanes_at(cell)->left[lane] = ticks;
    *window_.changed_at(cell) = 1;
    lit = hull(lit, Box::of(cell));
  }
  return is_fire;
}

template <class Tick>
Box ClusterSweeper<Tick>::sweep(Box pending, bool southward) {
  Box relaxed;
  // Fire runs ahead of the sweep, so `pending` grows under the loop.
  for (int row = southward ? pending.north : pending.south - 1; row >= pending.north && row < pending.south;
       row += southward ? 1 : -1) {
    // Going both ways while the row is in cache saves a sixth of all relaxations.
    for (const bool eastward : {true, false}) relaxed = hull(relaxed, sweep_row(row, eastward, pending));
  }
  return relaxed;
}

template <class Tick>
Box ClusterSweeper<Tick>::sweep_row(int row, bool eastward, Box& pending) {
  Box relaxed;
  const int first = link_tiling.tile_of({eastward ? pending.west : pending.east - 1, row}).column;
  for (int west = first * link_tile_side; west + link_tile_side > pending.west && west < pending.east;
       west += eastward ? link_tile_side : -link_tile_side) {
    const Cell west_end{west, row};
    if (!window_.cells().contains(west_end) || !any_changed(window_.changed_at(west_end))) continue;
    relaxed = hull(relaxed, relax_segment(west_end, eastward));
    pending = hull(pending, relaxed.grown(longest_link));
  }
  return relaxed;
}

template <class Tick>
Box ClusterSweeper<Tick>::relax_segment(Cell west_end, bool eastward) {
  auto& visit = window_.visit(link_tiling.tile_of(west_end));
  const std::size_t row = west_end.row % link_tile_side;
  const std::uint64_t cells =
      kernels_.relax({window_.lanes_at(west_end), window_.changed_at(west_end), window_.stride(),
                      &visit.links->starts[row * link_tile_side], visit.links->links.data()},
                     eastward);
  visit.burned[row] |= cells;
  return {west_end.column + std::countr_zero(cells), west_end.row,
          west_end.column + link_tile_side - std::countl_zero(cells), west_end.row + 1};
}

template <class Tick>
LaneTotals ClusterSweeper<Tick>::harvest(CountTiles& counts) {
  LaneTotals totals;
  window_.for_each_visit([&](Cell tile, const auto& visit) {
    const Box box = link_tiling.cells_of(tile);
    CountTiles::Tile& tile_counts = counts.around({box.west, box.north});
    for (int row = 0; row < link_tile_side; ++row) {
      if (visit.burned[row] == 0) continue;
      const Cell west_end{box.west, box.north + row};
      kernels_.harvest(window_.lanes_at(west_end), visit.burned[row], visit.links->on_edge[row],
                       &tile_counts[west_end], totals);
    }
  });
  window_.forget_visits();
  return totals;
}

template <class Tick>
Raster<float> ClusterSweeper<Tick>::arrival_minutes(int lane) const {
  return tabulate_burned(link_tiling.cells_of(window_.visited_tiles()), [&](Cell cell) {
    const Tick left = window_.lanes_at(cell)->left[lane];
    return left > 0 ? model_.minutes_of(at_ignition_ - left) : no_data_value;
  });
}

template class ClusterSweeper<std::uint16_t>;
template class ClusterSweeper<std::uint32_t>;

}  // namespace burnscape
