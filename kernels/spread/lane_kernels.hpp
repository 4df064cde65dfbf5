#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/spread/flame_parameters.hpp"
#include "kernels/spread/links.hpp"
#include "model/fires.hpp"

/// These are the inner loops of the lanes engine, which burns a batch's fires together in steady weather.
///
/// For each fire of a batch, a cell holds one more than the ticks that are left when that fire arrives, or 0
/// if it never does. Following a link is then a subtraction that saturates at 0, and a maximum. So the
/// duration needs no test, and fresh memory is unburned.
namespace burnscape {

/// Lanes are one cell's values for the fires of a batch.
template <class Tick>
struct alignas(64) Lanes {
  Tick left[batch_lanes];
};

/// A Segment is one row of a link tile. The first two pointers lead into arrays whose rows are `stride`
/// apart.
template <class Tick>
struct Segment {
  Lanes<Tick>* cells;
  std::uint8_t* changed;  ///< 1 for a cell whose links are still to be followed.
  std::ptrdiff_t stride;
  const std::uint32_t* link_starts;  ///< Cell i has the links from link_starts[i] to link_starts[i + 1].
  const Link<Tick>* links;
};

/// LaneTotals are each fire's burned cells, and whether any of them is at the landscape's edge.
struct LaneTotals {
  std::int64_t cells[batch_lanes]{};
  std::uint16_t reached_edge[batch_lanes]{};
};

/// FlameLanes hold the flame lengths, in cm, of the links by which each fire reached a cell, or 0 where no
/// link brought it.
template <class Tick>
struct FlameLanes {
  static constexpr Tick max_cm = UINT16_MAX;
  Lanes<Tick> longest;
  Lanes<Tick> shortest;  ///< Stored as `max_cm` less the length, so that it too is a maximum.
};

/// A FlameSegment holds the flame lengths that go with a Segment's cells and links.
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
    const Tick halfway = mean_flame_cm(shortest, longest);
    const Tick ignited = lanes.left[lane] != 0 ? head : 0;
    traced.longest.left[lane] = longest == 0 ? ignited : halfway;
  }
}

/// EmberKeys are what a batch's fires need to draw their embers.
struct alignas(64) EmberKeys {
  std::uint32_t of_fire[batch_lanes]{};
  Spotting spotting;
};

/// LaneKernels are the inner loops, as compiled for one SIMD target.
template <class Tick>
struct LaneKernels {
  /// Follows the links of the segment's changed cells, going east or west, and returns those cells as a mask.
  std::uint64_t (*relax)(const Segment<Tick>& segment, bool eastward);
  /// Adds the fires in the cells of the mask `burned` to `counts` and `totals`, and clears those cells.
  void (*count)(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
                LaneTotals& totals);
  /// Calls `trace_link` for every link that leaves the cells of `burned`, once arrival times are final.
  void (*trace)(const Segment<Tick>& segment, const FlameSegment<Tick>& flames, std::uint64_t burned);
  /// Returns a bit for each fire that has reached a cell and throws an ember from it.
  std::uint32_t (*throwers)(const Lanes<Tick>& lanes, const EmberKeys& keys, std::uint32_t cell_key);
};

/// Returns the kernels for the current SIMD target. Tick is uint16_t or uint32_t.
template <class Tick>
LaneKernels<Tick> lane_kernels();

/// Returns the kernels in plain C++, for builds and processors that Highway does not serve.
template <class Tick>
LaneKernels<Tick> portable_lane_kernels();

}  // namespace burnscape
