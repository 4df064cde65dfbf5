#pragma once

#include "kernels/spread/flame_parameters.hpp"
#include "kernels/spread/links.hpp"

/// Fire spread under changing weather, one period of constant weather at a time.
///
/// At a period's start, each cell of the front sends fire along the links of its new stencil that its last
/// stencil lacked. Fire on a link moves at the link's present rate, whichever stencil it set out under. At a
/// period's end fire stays on every link to a neighbour, and on those longer ones that would be first at
/// their targets if the weather held. The order of work within a period changes nothing.
namespace burnscape {

inline constexpr std::uint32_t never = UINT32_MAX;
inline constexpr std::uint32_t whole_link = 1U << 20;  ///< A link's length, as a fixed-point 1.

/// A FrontCell has burned, and may have a neighbour left to ignite.
struct FrontCell {
  Cell cell;
  std::uint32_t tick;
  int stencil;  ///< The last on whose links fire has set out from the cell.
};

/// An ignition or an ember that reaches `cell` at `tick`. An ember left the cell `from` at the tick `launch`.
struct PendingIgnition {
  Cell cell;
  std::uint32_t tick = 0;
  bool is_ember = false;
  Cell from;
  std::uint32_t launch = 0;
};

/// The flames of the links that reached a cell first. Each key packs ~tick above the flame length in cm, so
/// one maximum picks the earliest link and, on a tie, the longest flame. `shortest` inverts the flame too.
struct FlameKeys {
  unsigned long long longest;
  unsigned long long shortest;

  BURNSCAPE_HD static FlameKeys of(std::uint32_t tick, std::uint16_t flame_cm) {
    const unsigned long long high = static_cast<unsigned long long>(~tick) << 32;
    return {high | flame_cm, high | (0xFFFFU - flame_cm)};
  }
  /// Returns the mean of the two flames, or the head's if no link brought the fire, as in constant weather.
  [[nodiscard]] BURNSCAPE_HD std::uint16_t flame_cm(std::uint32_t tick,
                                                    const FlameParameters& flame_params) const {
    if (longest >> 32 != ~tick) return flame_params.flame_cm(1);
    return mean_flame_cm(static_cast<std::uint16_t>(~shortest), static_cast<std::uint16_t>(longest));
  }
};

BURNSCAPE_HD bool joins_neighbours(LinkShape shape) { return shape.piece_count <= 2; }

/// Returns whether ground that can never burn blocks a link.
template <class MetricAt>
BURNSCAPE_HD bool is_barred(LinkShape shape, const LinkPiece* pieces, MetricAt metric_at) {
  const auto is_bare = [&](int columns, int rows) {
    return !metric_at(columns, rows).is(TravelTimeMetric::burnable);
  };
  for (std::uint32_t index = shape.first_piece; index < shape.first_piece + shape.piece_count; ++index) {
    if (is_bare(pieces[index].columns, pieces[index].rows)) return true;
  }
  return is_pinched(shape, is_bare);
}

/// Returns the ticks in which fire crosses a share of a link whose whole time is `whole`.
BURNSCAPE_HD std::uint32_t ticks_to_finish(std::uint32_t share_left, std::uint32_t whole) {
  return math::max(
      static_cast<std::uint32_t>((std::uint64_t{share_left} * whole + whole_link / 2) / whole_link), 1U);
}
/// Inverts `ticks_to_finish`. The share is fine enough to give the same ticks in the same weather.
BURNSCAPE_HD std::uint32_t share_to_finish(std::uint32_t ticks, std::uint32_t whole) {
  return static_cast<std::uint32_t>(math::nearest_integer(static_cast<double>(ticks) * whole_link / whole));
}

/// A LinkFire is fire that is part of the way along a link.
struct LinkFire {
  Cell from;
  std::uint32_t shape;
  std::uint32_t share_left;       ///< The part still to cross, in units of 1 / `whole_link`.
  std::uint32_t then = never;     ///< The tick at which it would finish if the weather held.
  std::uint32_t whole = blocked;  ///< The whole link's time in this period.

  /// Takes the link's time in a period that starts at the tick `begin`.
  BURNSCAPE_HD void resume(std::uint32_t begin, std::uint32_t link_ticks) {
    whole = link_ticks;
    then = whole == blocked ? never : begin + ticks_to_finish(share_left, whole);
  }
  /// Returns whether the fire outlasts a period, given the first time at which any would reach its target.
  /// This has no branch, as a processor could not predict one.
  [[nodiscard]] BURNSCAPE_HD bool stays(LinkShape geometry, std::uint32_t first_at_target) const {
    const int is_first = static_cast<int>(then == first_at_target);
    const int is_begun = static_cast<int>(share_left < whole_link);
    return (static_cast<int>(joins_neighbours(geometry)) | (whole == blocked ? is_begun : is_first)) != 0;
  }
  /// Moves the fire on to the `end` of the period.
  BURNSCAPE_HD void pause(std::uint32_t end) {
    if (whole != blocked) share_left = share_to_finish(then - end, whole);
  }
};

}  // namespace burnscape
