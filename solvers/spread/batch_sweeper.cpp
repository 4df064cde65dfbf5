#include "solvers/spread/batch_sweeper.hpp"

#include <bit>
#include <cstring>

#include "solvers/spread/lanes_accumulation.hpp"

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
bool BatchSweeper<Tick>::burn(const SpreadProblem& problem, const FireBatch& batch, std::size_t max_bytes,
                              Tally& tally) {
  // Memory that earlier batches touched counts against the limit. A failure releases it, so a second try may
  // fit.
  const bool was_fresh = window_.bytes() == 0;
  std::optional<std::uint32_t> is_fire = spread(problem, batch, max_bytes);
  if (!is_fire && !was_fresh) is_fire = spread(problem, batch, max_bytes);
  if (!is_fire) return false;
  accumulate(SettledBatch<Tick>{batch, problem, options_, window_, kernels_, ember_keys_, *is_fire}, tally);
  window_.forget_visits();
  return true;
}

template <class Tick>
std::optional<std::uint32_t> BatchSweeper<Tick>::spread(const SpreadProblem& problem, const FireBatch& batch,
                                                        std::size_t max_bytes) {
  window_.move_to(link_tiling.tile_of(batch.front().cells.front()), problem.links_from, max_bytes);
  ember_keys_.spotting = problem.spotting;
  try {
    std::uint32_t is_fire = 0;
    Box pending;
    for (int lane = 0; lane < std::ssize(batch); ++lane) {
      if (ignite(problem, batch[lane], lane, pending)) is_fire |= 1U << lane;
      if (problem.spots()) ember_keys_.of_fire[lane] = problem.ember_key(batch[lane].number);
    }
    for (bool southward = true; !pending.empty(); southward = !southward) {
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
bool BatchSweeper<Tick>::ignite(const SpreadProblem& problem, const Ignition& ignition, int lane,
                                Box& ignited) {
  const std::uint32_t ticks = problem.duration_ticks() + 1;
  bool is_fire = false;
  for (std::size_t index = 0; index < ignition.cells.size(); ++index) {
    const Cell cell = ignition.cells[index];
    const std::uint32_t delay = problem.departure_tick(ignition, index);
    const LinkTile<Tick>& tile = *window_.visit(link_tiling.tile_of(cell)).links;
    is_fire = is_fire || tile.has(tile.mapped, cell);
    if (!tile.has(tile.burnable, cell) || delay >= ticks) continue;
    window_.lanes_at(cell)->left[lane] = static_cast<Tick>(ticks - delay);
    *window_.changed_at(cell) = 1;
    ignited = hull(ignited, Box::of(cell));
  }
  return is_fire;
}

template <class Tick>
Box BatchSweeper<Tick>::sweep(Box pending, bool southward) {
  Box relaxed;
  // Fire runs ahead of the sweep, so `pending` grows under the loop.
  for (int row = southward ? pending.north : pending.south - 1; row >= pending.north && row < pending.south;
       row += southward ? 1 : -1) {
    if (row % link_tile_side == 0 || row == pending.north) options_.heartbeat(window_.visited_cells());
    // Going both ways while the row is in cache saves a sixth of all relaxations.
    for (const bool eastward : {true, false}) relaxed = hull(relaxed, sweep_row(row, eastward, pending));
  }
  return relaxed;
}

template <class Tick>
Box BatchSweeper<Tick>::sweep_row(int row, bool eastward, Box& pending) {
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
Box BatchSweeper<Tick>::relax_segment(Cell west_end, bool eastward) {
  auto& visit = window_.visit(link_tiling.tile_of(west_end));
  const std::size_t row = west_end.row % link_tile_side;
  const std::uint64_t cells = kernels_.relax(window_.segment_at(west_end, *visit.links), eastward);
  visit.burned[row] |= cells;
  const Box relaxed{west_end.column + std::countr_zero(cells), west_end.row,
                    west_end.column + link_tile_side - std::countl_zero(cells), west_end.row + 1};
  return (cells & visit.links->torching[row]) == 0
             ? relaxed
             : hull(relaxed, throw_embers(west_end, cells, *visit.links));
}

template <class Tick>
Box BatchSweeper<Tick>::throw_embers(Cell west_end, std::uint64_t cells, const LinkTile<Tick>& tile) {
  Box ignited;
  window_.for_each_ember(
      west_end, cells, tile, kernels_, ember_keys_, [&](int lane, Cell /*from*/, Ember ember, Tick left) {
        const LinkTile<Tick>& there = *window_.visit(link_tiling.tile_of(ember.landing)).links;
        Tick& known = window_.lanes_at(ember.landing)->left[lane];
        if (known >= left || !there.has(there.carries_fire, ember.landing)) return;
        known = left;
        *window_.changed_at(ember.landing) = 1;
        ignited = hull(ignited, Box::of(ember.landing));
      });
  return ignited;
}

template class BatchSweeper<std::uint16_t>;
template class BatchSweeper<std::uint32_t>;

}  // namespace burnscape
