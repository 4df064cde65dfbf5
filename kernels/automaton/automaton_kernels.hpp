#pragma once

#include <utility>

#include "base/hash.hpp"
#include "kernels/spread/links.hpp"

/// The cellular automaton of D'Ambrosio et al. 2012, "Fast Assessment of Wildfire Spatial Hazard with GPGPU".
///
/// Each burning cell grows its own ellipse from a random local source, and lights a neighbour when the
/// ellipse takes in that neighbour's source. The size of an ellipse is held as its age. The combustion states
/// of 32 simultaneous fires share a word, and an item of work is one cell's word. A step only reads the last
/// step's ignitions, and combines rival ones by a maximum, so the order of items changes nothing.
namespace burnscape {

inline constexpr int automaton_reach = 2;
inline constexpr int automaton_neighbours = 24;
inline constexpr int fires_per_word = 32;

/// The 5 x 5 block in row-major order, without its middle.
BURNSCAPE_HD Cell automaton_step(int neighbour) {
  const int place = neighbour < automaton_neighbours / 2 ? neighbour : neighbour + 1;
  return {place % 5 - automaton_reach, place / 5 - automaton_reach};
}

/// A cell's source, in cells east and south of its centre: uniform over a disc.
BURNSCAPE_HD Vec2f local_source(std::uint64_t seed, Cell cell, double radius) {
  constexpr int purpose = 1;
  CounterRng draw = CounterRng().add(seed).add(purpose).add(cell);
  const double distance = radius * std::sqrt(draw.fraction());
  return narrow(distance * math::toward(360 * draw.add(0).fraction()));
}

/// Whether the straight line between two centres meets only cells that carry fire, and no pinched corner.
BURNSCAPE_HD bool is_open(const TravelTimeMetric* from, std::int64_t stride, Cell step) {
  const auto carries = [&](int columns, int rows) { return from[rows * stride + columns].carries_fire(); };
  const auto pinched = [&](const TravelTimeMetric* start, int columns, int rows) {
    return is_pinched(start, stride, {static_cast<std::int8_t>(columns), static_cast<std::int8_t>(rows)});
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

/// The head's speed on the map, in cells a tick. The unit ball of sqrt(d' A d) - b.d is an ellipse; this is
/// its extent along the direction of its centre, A^-1 b.
BURNSCAPE_HD float head_speed(const TravelTimeMetric& metric) {
  Vec2 head{double{metric.a_rows} * metric.b_columns - 0.5 * metric.a_mixed * metric.b_rows,
            double{metric.a_columns} * metric.b_rows - 0.5 * metric.a_mixed * metric.b_columns};
  head = unit(head);
  return 1 / metric.ticks(static_cast<float>(head.x), static_cast<float>(head.y));
}

/// What the front's cells have to say about the next step. Every field is a maximum, and 0 means none.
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
    // Floats that are not negative have the order of their bits.
    const unsigned values[fields]{math::bits_as<unsigned>(cells_per_tick), ~column, ~row, column + 1,
                                  row + 1};
    for (int field = 0; field < fields; ++field) maxima[field] = math::max(maxima[field], values[field]);
  }
};

struct StepReport {
  FrontSummary summary;
  unsigned listed = 0;  ///< The length of the next list of front items.
};

/// The automaton over a window, as a structure of arrays.
struct AutomatonState {
  Box window;
  View<const TravelTimeMetric> metrics;  ///< Reaches `automaton_reach` beyond the window.

  // By cell.
  Vec2f* sources;
  unsigned* open;  ///< A bit for each neighbour that fire can reach.
  float* speeds;

  // By item, word * cells + cell: a bit for each fire.
  unsigned* ignited;
  unsigned* burning;
  unsigned* caught;  ///< Lit during this step.

  // By item * 32 + fire: floats, in ticks.
  unsigned* ages;
  float* arrivals;  ///< May be null.

  // The `front` mapping alone.
  unsigned* listed_at;  ///< By item: the last step in which it was listed.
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

/// Which items a kernel is mapped to: the first `count` of a list or, without one, of a box's words.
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

  /// The same items, in a CPU's loops.
  template <class Visit>
  void for_each(const AutomatonState& state, Visit&& visit) const {
    const std::int64_t run = list != nullptr ? 1 : box.width();
    for (std::int64_t index = 0; index < count; index += run) {
      const unsigned first = item(state, index);
      for (unsigned next = first; next < first + run; ++next) visit(next);
    }
  }
};

/// For one thread.
struct PlainAtomics {
  static unsigned exchange(unsigned* word, unsigned value) { return std::exchange(*word, value); }
  static unsigned add(unsigned* word, unsigned value) { return std::exchange(*word, *word + value); }
  static void set_bits(unsigned* word, unsigned bits) { *word |= bits; }
  static void raise(unsigned* word, unsigned value) { *word = std::max(*word, value); }
};

/// Calls `visit(bit)` for each bit that is set.
template <class Visit>
BURNSCAPE_HD void for_each_bit(unsigned bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(math::lowest_bit(bits));
}

/// A column kernel, over one level.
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

/// The paper's transition function.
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
      if (waiting != 0) try_to_light<Atomics>(from, move, ages, target, waiting);
    });
    state.burning[item] = still_needed;
    if (still_needed != 0) state.list<Atomics>(item, step);
  }

  /// The forward spread by which an ellipse has overshot a source is the size at which the new one starts.
  template <class Atomics>
  BURNSCAPE_HD void try_to_light(Cell from, Cell move, const unsigned* ages, unsigned target,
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

/// Makes the step's ignitions current, and sums up the front for the choice of the next step.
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
