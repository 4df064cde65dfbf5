#pragma once

#include "kernels/spread/flame_parameters.hpp"
#include "kernels/spread/stencil_table.hpp"

namespace burnscape {

/// A MetricRun holds the metrics and, if they are wanted, the flame shapes of a run of cells.
struct alignas(sizeof(Floats)) MetricRun {
  MetricOf<Floats> metrics;
  FlameShape<Floats> flames;

  [[nodiscard]] TravelTimeMetric metric_at(int lane) const {
    return {metrics.a_columns[lane], metrics.a_mixed[lane], metrics.a_rows[lane], metrics.b_columns[lane],
            metrics.b_rows[lane],    metrics.stencil[lane], metrics.flags[lane]};
  }
  [[nodiscard]] FlameShape<float> flames_at(int lane) const {
    return {flames.eccentricity[lane],    flames.surface_cm[lane], flames.crown_cm[lane],
            flames.torching_square[lane], flames.off_focus[lane],  flames.crown_power[lane]};
  }
  /// Returns a bit for each cell whose fire crowns. It needs the flame shapes.
  [[nodiscard]] unsigned crowning_cells() const { return bits_of(flames.crown_cm > 0); }
};

/// A RunTimer times the links that leave a run of cells, with a cell in each lane of a vector. Both of the
/// CPU's engines get their links from it. Call it within `run_vectorised`.
///
/// Neighbours have nearly the same stencil, so every shape that any of them has is timed for all. The metrics
/// that those links cross are first copied side by side, so that each piece of a link is a plain load.
class RunTimer {
 public:
  /// With `with_flames`, it also finds the flame length with which each link arrives.
  RunTimer(Acceleration acceleration, bool with_flames)
      : acceleration_(acceleration), with_flames_(with_flames) {}

  /// Times the links of some `cells` of the run that begins at `first`. `run_at(cell)` returns any cell's
  /// MetricRun. `wanting(shape)` returns a bit for each cell whose link of that shape matters. Another cell's
  /// link may get any time of at least 1.
  template <class RunAt, class Wanting>
  void time(Cell first, unsigned cells, RunAt run_at, Wanting wanting) {
    const Ints stencils = run_at(first).metrics.stencil;
    int count = 0;
    while (cells != 0) {
      const int index = stencils[math::lowest_bit(cells)];
      const unsigned alike = cells & bits_of(stencils == index);
      cells ^= alike;
      for (const std::uint16_t shape : table_.stencils[index].links()) {
        shapes_[count] = shape;
        count += owners_[shape] == 0 ? 1 : 0;
        owners_[shape] |= alike;
      }
    }
    int wanted = 0;
    Footprint crossed{};
    // Under acceleration a link also reads the cell behind its start.
    if (acceleration_.is_on())
      std::fill_n(&crossed[longest_link / run_cells - 1], 3, std::uint64_t{7} << (longest_link - 1));
    for (const std::uint16_t shape : std::span(shapes_, count)) {
      const unsigned owners = std::exchange(owners_[shape], 0) & wanting(shape);
      // This has no branch, as the processor could not predict one. The outermost cells' footprints hold all
      // others'.
      const Footprint& west = table_.footprints[shape][std::countr_zero(owners | 1U << (run_cells - 1))];
      const Footprint& east = table_.footprints[shape][std::bit_width(owners | 1) - 1];
      const std::uint64_t if_wanted = owners != 0 ? UINT64_MAX : 0;
      for (int column = 0; column < std::ssize(crossed); ++column)
        crossed[column] |= (west[column] | east[column]) & if_wanted;
      timed_[shape].ticks = blocked + Ints{};
      shapes_[wanted] = shape;
      wanted += owners != 0 ? 1 : 0;
    }
    for (int column = 0; column < std::ssize(crossed); ++column) {
      for_each_bit(crossed[column], [&](int row) {
        copy(run_at({first.column - longest_link + column * run_cells, first.row - longest_link + row}),
             row * stride + column * run_cells);
      });
    }
    for (const std::uint16_t shape : std::span(shapes_, wanted)) time_shape(shape);
  }

  /// These return the last run's results for a shape that one of its `cells` has.
  [[nodiscard]] std::int32_t ticks(int shape, int lane) const { return timed_[shape].ticks[lane]; }
  [[nodiscard]] std::int32_t flame_cm(int shape, int lane) const { return timed_[shape].flame_cm[lane]; }

 private:
  static constexpr int stride = 2 * longest_link + run_cells;
  static constexpr int middle = longest_link * stride + longest_link;

  struct alignas(64) Timed {
    Ints ticks;
    Ints flame_cm;
  };
  /// Near holds each term of the metrics or the flame shapes, for all the cells that a run's links can reach.
  template <class Record, std::size_t terms = sizeof(Record) / sizeof(Floats)>
  struct alignas(64) Near {
    float term[terms][(2 * longest_link + 1) * stride];

    void store(int place, auto... values) {
      static_assert(sizeof...(values) == terms);
      int index = 0;
      (std::memcpy(&term[index++][place], &values, sizeof values), ...);
    }
    [[nodiscard]] Record at(int columns, int rows) const {
      return [&]<std::size_t... index>(std::index_sequence<index...>) {
        return Record{load<Floats>(&term[index][middle + rows * stride + columns])...};
      }(std::make_index_sequence<terms>());
    }
  };

  void copy(const MetricRun& run, int place) {
    const auto& [metric, flames] = run;
    metrics_.store(place, metric.a_columns, metric.a_mixed, metric.a_rows, metric.b_columns, metric.b_rows);
    if (with_flames_)
      flames_.store(place, flames.eccentricity, flames.surface_cm, flames.crown_cm, flames.torching_square,
                    flames.off_focus, flames.crown_power);
  }

  void time_shape(int index) {
    const LinkShape shape = table_.shapes[index];
    const auto metrics_at = [&](int columns, int rows) { return metrics_.at(columns, rows); };
    timed_[index].ticks = link_ticks(shape, table_.pieces.data(), acceleration_, metrics_at);
    if (!with_flames_) return;
    timed_[index].flame_cm =
        flames_.at(shape.columns, shape.rows)
            .flame_cm<float>(metrics_at(shape.columns, shape.rows), shape.columns, shape.rows);
  }

  const StencilTable& table_ = stencil_table();
  Acceleration acceleration_;
  bool with_flames_;
  std::vector<std::uint16_t> owners_ =
      std::vector<std::uint16_t>(table_.shapes.size());  ///< All 0 between calls.
  std::vector<Timed> timed_ = std::vector<Timed>(table_.shapes.size());
  std::uint16_t shapes_[run_cells * max_links + 1]{};
  Near<MetricOf<Floats>, 5> metrics_{};  ///< Links need only the terms of A and b.
  Near<FlameShape<Floats>> flames_{};
};

}  // namespace burnscape
