#include <algorithm>
#include <bit>

#include "kernels/spread/lane_kernels.hpp"

namespace burnscape {
namespace {

template <class Tick>
bool follow(const Lanes<Tick>& from, Tick ticks, Lanes<Tick>& to) {
  Tick differences = 0;
  for (int lane = 0; lane < batch_lanes; ++lane) {
    const Tick best = std::max<Tick>(to.left[lane], std::max(from.left[lane], ticks) - ticks);
    differences |= best ^ to.left[lane];
    to.left[lane] = best;
  }
  return differences != 0;
}

template <class Tick>
std::uint64_t relax(const Segment<Tick>& segment, bool eastward) {
  std::uint64_t relaxed = 0;
  for (int step = 0; step < link_tile_side; ++step) {
    const int cell = eastward ? step : link_tile_side - 1 - step;
    if (segment.changed[cell] == 0) continue;
    segment.changed[cell] = 0;
    relaxed |= std::uint64_t{1} << cell;
    const Lanes<Tick> from = segment.cells[cell];
    for (std::uint32_t index = segment.link_starts[cell]; index < segment.link_starts[cell + 1]; ++index) {
      const Link<Tick> link = segment.links[index];
      const std::ptrdiff_t target = cell + link.rows * segment.stride + link.columns;
      if (follow(from, link.ticks, segment.cells[target])) segment.changed[target] = 1;
    }
  }
  return relaxed;
}

template <class Tick>
void count(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
           LaneTotals& totals) {
  for (; burned != 0; burned &= burned - 1) {
    const int cell = std::countr_zero(burned);
    for (int lane = 0; lane < batch_lanes; ++lane) {
      const unsigned arrived = cells[cell].left[lane] != 0 ? 1 : 0;
      counts[cell] += arrived;
      totals.cells[lane] += arrived;
      totals.reached_edge[lane] |= arrived & (on_edge >> cell);
    }
    cells[cell] = {};
  }
}

template <class Tick>
void trace(const Segment<Tick>& segment, const FlameSegment<Tick>& flames, std::uint64_t burned) {
  for (; burned != 0; burned &= burned - 1) {
    const int cell = std::countr_zero(burned);
    for (std::uint32_t index = segment.link_starts[cell]; index < segment.link_starts[cell + 1]; ++index) {
      const Link<Tick> link = segment.links[index];
      const std::ptrdiff_t target = cell + link.rows * segment.stride + link.columns;
      trace_link<Tick>(segment.cells[cell], link.ticks, flames.links[index], segment.cells[target],
                       flames.cells[target]);
    }
  }
}

template <class Tick>
std::uint32_t throwers(const Lanes<Tick>& lanes, const EmberKeys& keys, std::uint32_t cell_key) {
  std::uint32_t mask = 0;
  for (int lane = 0; lane < batch_lanes; ++lane) {
    if (lanes.left[lane] != 0 && Spotting::draw(keys.of_fire[lane], cell_key) < keys.spotting.threshold)
      mask |= 1U << lane;
  }
  return mask;
}

}  // namespace

template <class Tick>
LaneKernels<Tick> portable_lane_kernels() {
  return {relax<Tick>, count<Tick>, trace<Tick>, throwers<Tick>};
}
template LaneKernels<std::uint16_t> portable_lane_kernels();
template LaneKernels<std::uint32_t> portable_lane_kernels();

#ifndef BURNSCAPE_HAS_HIGHWAY
template <class Tick>
LaneKernels<Tick> lane_kernels() {
  return portable_lane_kernels<Tick>();
}
template LaneKernels<std::uint16_t> lane_kernels();
template LaneKernels<std::uint32_t> lane_kernels();
#endif

}  // namespace burnscape
