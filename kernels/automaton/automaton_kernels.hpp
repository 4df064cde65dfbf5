#pragma once

#include <utility>

#include "base/hash.hpp"
#include "kernels/spread/links.hpp"

/// The cellular automaton of D'Ambrosio et al. 2012, "Fast Assessment of Wildfire Spatial Hazard with GPGPU".
///
/// Each burning cell grows its own ellipse from a random local source, and ignites a neighbour when the
/// ellipse covers that neighbour's source: when age >= T(source' - source), where T is the burning cell's
/// travel-time metric and the age is in ticks. The combustion states of 32 simultaneous fires are the bits of
/// a word, and an item of work is one cell's word. A step reads only the last step's ignitions, and combines
/// rival ignitions by a maximum, so the order of items changes nothing.
namespace burnscape {

inline constexpr int automaton_reach = 2;
inline constexpr int automaton_neighbours = 24;
inline constexpr int fires_per_word = 32;

/// Returns the step to a neighbour. They are the 5 x 5 block in row-major order, without its middle.
BURNSCAPE_HD Cell automaton_step(int neighbour) {
  const int place = neighbour < automaton_neighbours / 2 ? neighbour : neighbour + 1;
  return {place % 5 - automaton_reach, place / 5 - automaton_reach};
}

/// Returns a cell's source, in cells east and south of its centre. It is drawn uniformly over a disc.
BURNSCAPE_HD Vec2f local_source(std::uint64_t seed, Cell cell, double radius) {
  constexpr int purpose = 1;
  CounterRng draw = CounterRng().add(seed).add(purpose).add(cell);
  const double distance = radius * std::sqrt(draw.fraction());
  return narrow(distance * math::toward(360 * draw.add(0).fraction()));
}

/// Returns whether the line between two centres meets only cells that carry fire; see also `is_pinched`.
BURNSCAPE_HD bool is_open(const TravelTimeMetric* from, std::int64_t stride, Cell step) {
  const auto carries = [&](int columns, int rows) { return from[rows * stride + columns].carries_fire(); };
  const auto pinched = [&](const TravelTimeMetric* start, int columns, int rows) {
    return is_pinched(
        {static_cast<std::int8_t>(columns), static_cast<std::int8_t>(rows)},
        [&](int east, int south) { return !MetricsAround{start, stride}(east, south).carries_fire(); });
  };
  // Rounding the midpoint down and up gives the cells between, or for a plain neighbour the two ends.
  const Cell near{step.column / 2, step.row / 2};
  const Cell far{step.column - near.column, step.row - near.row};
  if (!carries(near.column, near.row) || !carries(far.column, far.row) || !carries(step.column, step.row))
    return false;
  if (near != far) return !pinched(from, step.column, step.row);
  return !pinched(from, near.column, near.row) &&
         !pinched(from + near.row * stride + near.column, near.column, near.row);
}

/// Returns the head's speed on the map, in cells a tick. The moves d with sqrt(d' A d) - b.d = 1 form an
/// ellipse, and the head lies in the direction of its centre, A^-1 b.
BURNSCAPE_HD float head_speed(const TravelTimeMetric& metric) {
  Vec2 head{double{metric.a_rows} * metric.b_columns - 0.5 * metric.a_mixed * metric.b_rows,
            double{metric.a_columns} * metric.b_rows - 0.5 * metric.a_mixed * metric.b_columns};
  head = unit(head);
  return 1 / metric.ticks(static_cast<float>(head.x), static_cast<float>(head.y));
}

/// The front's fastest head and bounding box, which set the next step. Every field is reduced by a maximum,
/// from 0 for an empty front. The west and north edges are minima, so their bitwise complements are stored.
struct FrontSummary {
  enum Field { speed, to_west, to_north, to_east, to_south, fields };
  unsigned maxima[fields]{};

  [[nodiscard]] BURNSCAPE_HD bool empty() const { return maxima[to_east] == 0; }
  [[nodiscard]] float fastest() const { return math::bits_as<float>(maxima[speed]); }
  [[nodiscard]] Box bounds() const {
    return {static_cast<int>(~maxima[to_west]), static_cast<int>(~maxima[to_north]),
            static_cast<int>(maxima[to_east]), static_cast<int>(maxima[to_south])};
  }

  BURNSCAPE_HD void add(Cell cell, float cells_per_tick) {
    const auto column = static_cast<unsigned>(cell.column);
    const auto row = static_cast<unsigned>(cell.row);
    // Floats that are not negative sort as their bit patterns do, so an integer maximum serves.
    const unsigned values[fields]{math::bits_as<unsigned>(cells_per_tick), ~column, ~row, column + 1,
                                  row + 1};
    for (int field = 0; field < fields; ++field) maxima[field] = math::max(maxima[field], values[field]);
  }
};

/// What the host reads back after a step.
struct StepReport {
  FrontSummary summary;
  unsigned listed = 0;  ///< The length of the next list of front items.
};

/// The automaton's state over a window of the landscape, as a structure of arrays.
struct AutomatonState {
  Box window;
  View<const TravelTimeMetric> metrics;  ///< These reach `automaton_reach` cells beyond the window.

  // These arrays are indexed by a cell's place: its row-major index in the window.
  Vec2f* sources;
  unsigned* open;  ///< A bit for each neighbour that fire can reach.
  float* speeds;   ///< The head's speed, in cells a tick.

  // These are indexed by item, word * cells + place, and hold a bit for each fire.
  unsigned* ignited;
  unsigned* burning;  ///< The fires that are ignited here and still have a neighbour to ignite.
  unsigned* caught;   ///< The fires that ignited the cell during this step.

  // These are indexed by item * 32 + fire, and hold ticks.
  unsigned* ages;   ///< The bits of floats, so that an integer atomic can take their maximum.
  float* arrivals;  ///< Null if arrival times are not wanted.

  // Only the `front` mapping uses these two.
  unsigned* listed_at;  ///< The last step in which each item was listed, so that none is listed twice.
  unsigned* next_front;

  StepReport* report;

  [[nodiscard]] BURNSCAPE_HD unsigned item_of(Cell cell, int word) const {
    return static_cast<unsigned>(word * window.area() + window.index_of(cell));
  }

  [[nodiscard]] BURNSCAPE_HD unsigned place_of(unsigned item) const {
    return item % static_cast<unsigned>(window.area());
  }
  [[nodiscard]] BURNSCAPE_HD Cell cell_of(unsigned place) const {
    const auto width = static_cast<unsigned>(window.width());
    return {window.west + static_cast<int>(place % width), window.north + static_cast<int>(place / width)};
  }

  template <class Atomics>
  BURNSCAPE_HD void list(unsigned item, unsigned step) const {
    if (next_front == nullptr || Atomics::exchange(listed_at + item, step) == step) return;
    next_front[Atomics::add(&report->listed, 1)] = item;
  }
};

/// The items that a kernel visits: the first `count` of `list` or, if that is null, of the words in `box`.
struct ItemMap {
  Box box;
  const unsigned* list;
  std::int64_t count;

  [[nodiscard]] BURNSCAPE_HD unsigned item(const AutomatonState& state, std::int64_t index) const {
    if (list != nullptr) return list[index];
    const auto place = static_cast<unsigned>(index);
    const auto width = static_cast<unsigned>(box.width());
    const auto area = static_cast<unsigned>(box.area());
    return state.item_of(
        {box.west + static_cast<int>(place % width), box.north + static_cast<int>(place % area / width)},
        static_cast<int>(place / area));
  }

  /// Visits the items on a CPU, decoding only the first index of each row of the box.
  template <class Visit>
  void for_each(const AutomatonState& state, Visit&& visit) const {
    const std::int64_t run = list != nullptr ? 1 : box.width();
    for (std::int64_t index = 0; index < count; index += run) {
      const unsigned first = item(state, index);
      for (unsigned next = first; next < first + run; ++next) visit(next);
    }
  }
};

/// Stand-ins for the GPU's atomic operations, for use by a single thread. `raise` is a maximum.
struct PlainAtomics {
  static unsigned exchange(unsigned* word, unsigned value) { return std::exchange(*word, value); }
  static unsigned add(unsigned* word, unsigned value) { return std::exchange(*word, *word + value); }
  static void set_bits(unsigned* word, unsigned bits) { *word |= bits; }
  static void raise(unsigned* word, unsigned value) { *word = std::max(*word, value); }
};

/// Calls `visit(bit)` for each bit that is set. `bits &= bits - 1` clears the lowest one.
template <class Visit>
BURNSCAPE_HD void for_each_bit(unsigned bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(math::lowest_bit(bits));
}

/// Sets each cell's open neighbours, source and head speed. It is a column kernel; run it over one level.
struct PrepareAutomaton {
  AutomatonState state;
  std::uint64_t seed;
  double jitter;
  int reach;

  BURNSCAPE_HD void operator()(int column, int row, int /*level*/) const {
    const Cell cell{column, row};
    const std::int64_t index = state.window.index_of(cell);
    const TravelTimeMetric& metric = state.metrics[cell];
    if (!metric.carries_fire()) return;
    unsigned open = 0;
    for (int neighbour = 0; neighbour < automaton_neighbours; ++neighbour) {
      const Cell step = automaton_step(neighbour);
      const bool usable = Box{-reach, -reach, reach + 1, reach + 1}.contains(step) &&
                          state.window.contains({column + step.column, row + step.row});
      if (usable && is_open(&metric, state.metrics.box.width(), step)) open |= 1U << neighbour;
    }
    state.open[index] = open;
    state.sources[index] = local_source(seed, cell, jitter);
    state.speeds[index] = head_speed(metric);
  }
};

/// Applies the transition function: ages each ellipse by a step, and ignites the neighbours it reaches.
struct GrowEllipses {
  AutomatonState state;
  ItemMap map;
  float step_ticks;
  unsigned step;

  template <class Atomics>
  BURNSCAPE_HD void operator()(unsigned item, Atomics /*kind*/) const {
    if (state.burning[item] != 0) grow<Atomics>(item, state.burning[item]);
  }

  template <class Atomics>
  BURNSCAPE_HD void grow(unsigned item, unsigned burning) const {
    unsigned* ages = state.ages + std::int64_t{item} * fires_per_word;
    for_each_bit(burning, [&](int fire) {
      ages[fire] = math::bits_as<unsigned>(math::bits_as<float>(ages[fire]) + step_ticks);
    });

    const unsigned place = state.place_of(item);
    const Cell from = state.cell_of(place);
    unsigned still_needed = 0;
    for_each_bit(state.open[place], [&](int neighbour) {
      const Cell move = automaton_step(neighbour);
      const auto target = static_cast<unsigned>(item + move.row * state.window.width() + move.column);
      const unsigned waiting = burning & ~state.ignited[target];
      still_needed |= waiting;
      if (waiting != 0) try_to_ignite<Atomics>(from, move, ages, target, waiting);
    });
    state.burning[item] = still_needed;
    if (still_needed != 0) state.list<Atomics>(item, step);
  }

  /// Ignites the target for each fire whose ellipse has reached its source. The new ellipse starts with the
  /// head's overshoot in distance, so its age is the excess age times the ratio of the two head speeds.
  template <class Atomics>
  BURNSCAPE_HD void try_to_ignite(Cell from, Cell move, const unsigned* ages, unsigned target,
                                  unsigned waiting) const {
    const Cell to{from.column + move.column, from.row + move.row};
    const Vec2f way = Vec2f{static_cast<float>(move.column), static_cast<float>(move.row)} +
                      (state.sources[state.window.index_of(to)] - state.sources[state.window.index_of(from)]);
    const float needed = state.metrics[from].ticks(way.x, way.y);
    unsigned ignited = 0;
    for_each_bit(waiting, [&](int fire) {
      const auto age = math::bits_as<float>(ages[fire]);
      if (age < needed) return;
      ignited |= 1U << fire;
      const float carried = (age - needed) * (state.speeds[state.window.index_of(from)] /
                                              state.speeds[state.window.index_of(to)]);
      Atomics::raise(state.ages + (std::int64_t{target} * fires_per_word + fire),
                     math::bits_as<unsigned>(carried));
    });
    if (ignited == 0) return;
    Atomics::set_bits(state.caught + target, ignited);
    state.list<Atomics>(target, step);
  }
};

/// Makes the step's ignitions current, and summarises the front so that the next step can be chosen.
struct CommitStep {
  AutomatonState state;
  ItemMap map;
  float now_ticks;

  BURNSCAPE_HD void operator()(unsigned item, FrontSummary& summary) const {
    const unsigned caught = state.caught[item];
    if ((caught | state.burning[item]) == 0) return;
    state.caught[item] = 0;
    state.ignited[item] |= caught;
    state.burning[item] |= caught;
    if (state.arrivals != nullptr) {
      for_each_bit(caught,
                   [&](int fire) { state.arrivals[std::int64_t{item} * fires_per_word + fire] = now_ticks; });
    }
    const unsigned place = state.place_of(item);
    summary.add(state.cell_of(place), state.speeds[place]);
  }
};

}  // namespace burnscape
