#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/spread/flame_parameters.hpp"
#include "kernels/spread/links.hpp"
#include "model/fires.hpp"

/// The inner loops of the travel-time engine.
///
/// A cell holds, for each fire of a cluster, one more than the ticks left when that fire arrives, or 0 if it
/// never does. Following a link is then a subtraction that saturates at 0 and a maximum: the duration needs
/// no test, and fresh memory is unburned.
namespace burnscape {

template <class Tick>
struct alignas(64) Lanes {
  Tick left[batch_lanes];
};

/// One row of a link tile. The first two pointers lead into arrays with rows `stride` apart.
template <class Tick>
struct Segment {
  Lanes<Tick>* cells;
  std::uint8_t* changed;  ///< 1 for a cell whose links are still to be followed.
  std::ptrdiff_t stride;
  const std::uint32_t* link_starts;  ///< Cell i has the links from link_starts[i] to link_starts[i + 1].
  const Link<Tick>* links;
};

struct LaneTotals {
  std::int64_t cells[batch_lanes]{};
  std::uint16_t reached_edge[batch_lanes]{};
};

/// The flames, in cm, of the links by which each fire came to a cell; 0 where none brought it. In even fuel a
/// ray is a mix of two links, either of which may come last, so the flame is taken halfway between the
/// longest and the shortest.
template <class Tick>
struct FlameLanes {
  static constexpr Tick max_cm = UINT16_MAX;
  Lanes<Tick> longest;
  Lanes<Tick> shortest;  ///< Counted down from `max_cm`, so that it too is a maximum.
};

/// The flame lengths, in cm, that go with a segment's cells and links.
template <class Tick>
struct FlameSegment {
  FlameLanes<Tick>* cells;
  const std::uint16_t* links;
};

/// Records a link's flame in its target, for each fire whose arrival time there is the one that the link
/// gives.
template <class Tick>
BURNSCAPE_HD void trace_link(const Lanes<Tick>& from, Tick ticks, Tick flame, const Lanes<Tick>& to,
                             FlameLanes<Tick>& flames) {
  for (int lane = 0; lane < batch_lanes; ++lane) {
    if (from.left[lane] <= ticks || static_cast<Tick>(from.left[lane] - ticks) != to.left[lane]) continue;
    flames.longest.left[lane] = math::max(flames.longest.left[lane], flame);
    flames.shortest.left[lane] =
        math::max<Tick>(flames.shortest.left[lane], FlameLanes<Tick>::max_cm - flame);
  }
}

/// Replaces `traced.longest` with each fire's flame length in a cell. A fire that no link brought was ignited
/// there, and has the head's flame.
template <class Tick>
BURNSCAPE_HD void settle_flames(const Lanes<Tick>& lanes, FlameLanes<Tick>& traced, Tick head) {
  for (int lane = 0; lane < batch_lanes; ++lane) {
    const Tick longest = traced.longest.left[lane];
    const Tick shortest = FlameLanes<Tick>::max_cm - traced.shortest.left[lane];
    const Tick halfway = shortest + static_cast<Tick>(longest - shortest) / 2;
    const Tick ignited = lanes.left[lane] != 0 ? head : 0;
    traced.longest.left[lane] = longest == 0 ? ignited : halfway;
  }
}

/// What a cluster's fires need to throw embers.
struct alignas(64) EmberKeys {
  std::uint32_t of_fire[batch_lanes]{};
  Spotting spotting;
};

template <class Tick>
struct LaneKernels {
  /// Follows the links of the segment's changed cells, going east or west, and returns those cells as a mask.
  std::uint64_t (*relax)(const Segment<Tick>& segment, bool eastward);
  /// For the cells in the mask `burned`: adds their fires to `counts` and `totals`, and clears them.
  void (*count)(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
                LaneTotals& totals);
  /// Once times have settled: gives each fire, in each cell that these lead to, the flame of the link that it
  /// came by.
  void (*trace)(const Segment<Tick>& segment, const FlameSegment<Tick>& flames, std::uint64_t burned);
  /// A bit for each fire that has come to a cell and throws an ember from it.
  std::uint32_t (*throwers)(const Lanes<Tick>& lanes, const EmberKeys& keys, std::uint32_t cell_key);
};

/// The kernels for the current SIMD target. Tick is uint16_t or uint32_t.
template <class Tick>
LaneKernels<Tick> lane_kernels();

/// Plain C++, for builds and processors that Highway does not serve.
template <class Tick>
LaneKernels<Tick> portable_lane_kernels();

}  // namespace burnscape
