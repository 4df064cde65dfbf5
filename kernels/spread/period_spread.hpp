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
/// Special link times: fire can cross a `barred` link in no weather, and a `stalled` one not in this
/// period's.
inline constexpr std::uint32_t barred = UINT32_MAX;
inline constexpr std::uint32_t stalled = blocked;
inline constexpr std::uint32_t whole_link = 1U << 20;  ///< A link's length, as a fixed-point 1.

/// Fire that is part of the way along a link. Places count the cells of a window in row-major order.
struct Crossing {
  std::uint32_t from;
  std::uint32_t shape : 11;
  std::uint32_t share_left : 21;  ///< The part still to cross, in units of 1 / `whole_link`.
};

/// A crossing that will not finish within the period.
struct LateCrossing {
  Crossing crossing;
  std::uint32_t then;   ///< The tick at which it would finish if the weather held.
  std::uint32_t whole;  ///< The whole link's time in this period.
};

/// Replaces the stencil of a cell that has no neighbour left to ignite.
inline constexpr std::uint16_t behind_front = UINT16_MAX;

struct QueuedCell {
  std::uint32_t place;
  std::uint32_t tick;
};

struct BurnedCell {
  std::uint32_t place;
  std::uint32_t tick;     ///< The arrival time.
  std::uint16_t stencil;  ///< The last stencil on whose links fire has set out from this cell.
  std::uint16_t flame_cm;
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
    const auto least = static_cast<std::uint16_t>(~shortest);
    return least + (static_cast<std::uint16_t>(longest) - least) / 2;
  }
};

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

/// The settings that all fires share in one period, which runs from tick `begin` to tick `end`.
struct PeriodTerms {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  bool with_flames = false;
  Spotting spotting;
  Acceleration acceleration;
  Box window;
  Box inner;  ///< The cells whose links all end within the window.
  Box grid;
  StencilTables tables;
  const int* offsets = nullptr;  ///< For each shape, the difference in place between a link's end and start.

  /// Returns whether |offset| is within 1 of 0 or of a row's width. Negative differences wrap to large
  /// values.
  [[nodiscard]] BURNSCAPE_HD bool joins_neighbours(int offset) const {
    const int distance = offset < 0 ? -offset : offset;
    return math::min(static_cast<unsigned>(distance + 1),
                     static_cast<unsigned>(distance - window.width() + 1)) <= 2;
  }
};

/// A bit for each link of a stencil that may improve its target's time, within the period or after it.
struct LinkMasks {
  std::uint32_t in_time = 0;
  std::uint32_t later = 0;

  /// Classifies the link `bit`, whose target's time so far is `known`. A tie counts when flames are wanted.
  /// Each test gives a mask of all ones or all zeros in place of a branch, so that a warp's threads stay
  /// together.
  BURNSCAPE_HD void add(std::uint32_t bit, int offset, std::uint32_t ticks, std::uint32_t known,
                        std::uint32_t departure, const PeriodTerms& terms) {
    const auto all_if = [](bool holds) { return 0U - static_cast<std::uint32_t>(holds); };
    const std::uint32_t fits = all_if(ticks <= terms.end - departure);
    const auto ties = static_cast<std::uint32_t>(terms.with_flames);
    in_time |= bit & fits & all_if(departure + ticks - ties < known);
    later |= bit & ~fits & all_if(known > terms.end) & all_if(ticks != barred) &
             (all_if(terms.joins_neighbours(offset)) |
              (all_if(ticks < stalled) & all_if(departure + ticks <= known)));
  }
};

/// Returns a bit for each link of `stencil` that `other` lacks.
BURNSCAPE_HD std::uint32_t links_beyond(const Stencil& stencil, const Stencil& other) {
  std::uint32_t beyond = 0;
  for (int link = 0, at = 0; link < stencil.count; ++link) {
    while (at < other.count && other.shapes[at] < stencil.shapes[link]) ++at;
    if (at == other.count || other.shapes[at] != stencil.shapes[link]) beyond |= 1U << link;
  }
  return beyond;
}

/// The steps that take one fire through one period on a GPU. `Field` is the store of the fire and of the
/// period's metrics. Its `lower` gives a cell an earlier time and, if that is within the period, queues it
/// for `expand`. Any order works: times that follow from a time that is later improved are improved in their
/// turn.
template <class Field>
struct PeriodSpread {
  const PeriodTerms& terms;
  Field& field;

  /// Starts fire along the new links of a cell that burned in an earlier period. Returns its present stencil.
  [[nodiscard]] BURNSCAPE_HD std::uint16_t start_links(BurnedCell cell) const {
    if (cell.stencil == behind_front || !is_on_front(cell.place)) return behind_front;
    const std::uint16_t now = field.stencil(cell.place);
    if (now == cell.stencil) return now;
    const Stencil& stencil = terms.tables.stencils[now];
    for (std::uint32_t fresh = field.fresh_links(cell.place, cell.stencil); fresh != 0; fresh &= fresh - 1) {
      const std::uint16_t shape = stencil.shapes[math::lowest_bit(fresh)];
      if (field.arrival(cell.place + terms.offsets[shape]) > terms.begin)
        resume_crossing({cell.place, shape, whole_link});
    }
    return now;
  }

  [[nodiscard]] BURNSCAPE_HD bool is_on_front(std::uint32_t place) const {
    for (int rows = -1; rows <= 1; ++rows) {
      for (int columns = -1; columns <= 1; ++columns) {
        const std::uint32_t near = place + rows * terms.window.width() + columns;
        if (field.arrival(near) > terms.begin && field.metric(near).is(TravelTimeMetric::burnable))
          return true;
      }
    }
    return false;
  }

  /// Continues a crossing from the period's start: what is left takes its share of the link's present time.
  BURNSCAPE_HD void resume_crossing(Crossing crossing) const {
    const std::uint32_t whole = field.ticks(crossing.from, crossing.shape);
    if (whole == barred) return;
    if (whole == stalled) return carry_over({crossing, never, whole});
    const std::uint32_t then = terms.begin + ticks_to_finish(crossing.share_left, whole);
    if (then <= terms.end) return arrive(crossing.from, crossing.shape, then);
    carry_over({crossing, then, whole});
  }

  BURNSCAPE_HD void ignite(PendingIgnition pending) const {
    if (!terms.inner.contains(pending.cell)) return field.outgrow();
    const auto place = static_cast<std::uint32_t>(terms.window.index_of(pending.cell));
    const TravelTimeMetric& metric = field.metric(place);
    if (pending.is_ember ? metric.carries_fire() : metric.is(TravelTimeMetric::burnable))
      field.lower(place, pending.tick);
  }

  /// Follows the links of a queued cell, unless fire has since reached it sooner.
  BURNSCAPE_HD void expand(std::uint32_t place, std::uint32_t tick) const {
    if (field.arrival(place) != tick) return;
    if (!field.is_inner(place)) return field.outgrow();
    // Fire in a cell that was ignited between two periods leaves when this one begins.
    const std::uint32_t departure = math::max(tick, terms.begin);
    const Stencil& stencil = terms.tables.stencils[field.stencil(place)];
    std::uint32_t ticks[max_links];
    const LinkMasks useful = field.classify_links(place, departure, ticks);
    for (std::uint32_t links = useful.in_time; links != 0; links &= links - 1) {
      const int link = math::lowest_bit(links);
      arrive(place, stencil.shapes[link], departure + ticks[link]);
    }
    for (std::uint32_t links = useful.later; links != 0; links &= links - 1) {
      const int link = math::lowest_bit(links);
      carry_over({{place, stencil.shapes[link], whole_link},
                  ticks[link] == stalled ? never : departure + ticks[link],
                  ticks[link]});
    }
    throw_ember(place, departure, [&](const PendingIgnition& ember) {
      if (ember.tick <= terms.end) ignite(ember);
    });
  }

  /// Keeps a newly burned cell's ember, and returns its record. Call it once the period's times are final.
  [[nodiscard]] BURNSCAPE_HD BurnedCell settle(std::uint32_t place) const {
    const std::uint32_t tick = field.arrival(place);
    throw_ember(place, math::max(tick, terms.begin),
                [&](const PendingIgnition& ember) { field.keep(ember); });
    return {
        place, tick, field.stencil(place),
        terms.with_flames ? field.flames(place).flame_cm(tick, field.flame_params(place)) : std::uint16_t{0}};
  }
  /// Returns whether to carry a crossing into the next period. A stalled one keeps any progress it has made.
  [[nodiscard]] BURNSCAPE_HD bool is_needed(const LateCrossing& late) const {
    const int offset = terms.offsets[late.crossing.shape];
    const std::uint32_t known = field.arrival(late.crossing.from + offset);
    return known > terms.end &&
           (terms.joins_neighbours(offset) ||
            (late.whole == stalled ? late.crossing.share_left < whole_link : late.then <= known));
  }

  /// Returns the crossing at the period's end.
  [[nodiscard]] BURNSCAPE_HD Crossing at_end(const LateCrossing& late) const {
    if (late.whole == stalled) return late.crossing;
    return {late.crossing.from, late.crossing.shape, share_to_finish(late.then - terms.end, late.whole)};
  }

  BURNSCAPE_HD void carry_over(const LateCrossing& late) const {
    if (!is_needed(late)) return;
    field.lower(late.crossing.from + terms.offsets[late.crossing.shape], late.then);
    field.keep(late);
  }

  BURNSCAPE_HD void arrive(std::uint32_t from, std::uint32_t shape, std::uint32_t tick) const {
    const std::uint32_t target = from + terms.offsets[shape];
    if (terms.with_flames && tick <= field.arrival(target)) {
      const LinkShape step = terms.tables.shapes[shape];
      field.raise_flames(target, FlameKeys::of(tick, field.flame_params(target).template flame_cm<float>(
                                                         field.metric(target), step.columns, step.rows)));
    }
    field.lower(target, tick);
  }

  template <class Use>
  BURNSCAPE_HD void throw_ember(std::uint32_t place, std::uint32_t launch, Use use) const {
    if (terms.spotting.threshold == 0) return;
    const Plume& plume = field.flame_params(place).plume;
    if (plume.highest == 0) return;
    const Cell from = terms.window.cell_at(place);
    const std::uint32_t drawn = Spotting::draw(field.ember_key(), Spotting::key_of(from));
    if (drawn >= terms.spotting.threshold) return;
    const Ember ember = terms.spotting.ember(plume, from, drawn);
    if ((ember.landing.column == from.column && ember.landing.row == from.row) ||
        !terms.grid.contains(ember.landing))
      return;
    use({ember.landing, launch + ember.ticks, true, from, launch});
  }
};

}  // namespace burnscape
