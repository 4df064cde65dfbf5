#pragma once

#include <cstddef>
#include <cstdint>

#include "core/fires.hpp"
#include "kernels/fire/links.hpp"

/// The inner loops of the travel-time engine.
///
/// A cell holds, for each fire of a cluster, one more than the ticks left when that fire arrives, or 0 if it
/// never does. Following a link is then a subtraction that saturates at 0 and a maximum: the duration needs
/// no test, and fresh memory is unburned.
namespace burnscape {

template <class Tick>
struct alignas(64) Lanes {
  Tick left[cluster_lanes];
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
  std::int64_t cells[cluster_lanes]{};
  std::uint16_t reached_edge[cluster_lanes]{};
};

template <class Tick>
struct LaneKernels {
  /// Follows the links of the segment's changed cells, going east or west, and returns those cells as a mask.
  std::uint64_t (*relax)(const Segment<Tick>& segment, bool eastward);
  /// For the cells in the mask `burned`: adds their fires to `counts` and `totals`, and clears them.
  void (*harvest)(Lanes<Tick>* cells, std::uint64_t burned, std::uint64_t on_edge, std::uint32_t* counts,
                  LaneTotals& totals);
};

/// The kernels for the current SIMD target. Tick is uint16_t or uint32_t.
template <class Tick>
LaneKernels<Tick> lane_kernels();

/// Plain C++, for builds and processors that Highway does not serve.
template <class Tick>
LaneKernels<Tick> portable_lane_kernels();

}  // namespace burnscape
