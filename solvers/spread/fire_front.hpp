#pragma once

#include "kernels/spread/period_spread.hpp"
#include "solvers/spread/bucket_queue.hpp"
#include "solvers/spread/fire_window.hpp"
#include "solvers/spread/metric_field.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A FireFront burns one fire at a time, on one thread, in nearly the order of arrival. It follows the rules
/// of period_spread.hpp, of which steady weather is the case of one period. Behaviour and links are computed
/// when the front first needs them, and all that passes from one period to the next lies along the front.
class FireFront {
 public:
  FireFront(const SpreadSettings& settings, LandTiles& land, const BurnOptions& options);

  /// Limits say how much memory a fire may take, and what for.
  struct Limits {
    std::size_t window_bytes = SIZE_MAX;
    std::size_t field_bytes = SIZE_MAX;  ///< Beyond this, metrics and links are dropped and computed again.
    /// Other fires will cross the same ground in the same weathers. So all links are timed, and not only
    /// those that lead to unburned cells, and they are kept from period to period and from fire to fire.
    bool shares_links = false;
  };

  /// Burns a fire into the window, which the caller must clear afterwards. If the fire outgrows its memory,
  /// this returns the share of the duration that it had burned, and the FireFront must not be used again.
  std::optional<double> burn(const SpreadProblem& problem, std::span<const Period> periods,
                             const Ignition& ignition, const Limits& limits);

  [[nodiscard]] FireWindow& window() { return window_; }
  /// Returns how much of `window_bytes` the last fire took for its field, because its front needed more.
  [[nodiscard]] std::size_t borrowed_bytes() const { return borrowed_bytes_; }
  [[nodiscard]] MetricField& field() { return field_; }
  /// Returns the last fire's embers that came down within the duration, whether or not they started a fire.
  [[nodiscard]] std::span<const PendingIgnition> embers() const { return landed_; }
  /// If the last fire had a course, returns its cells after each period, up to that in which it met its size
  /// limit.
  [[nodiscard]] std::span<const std::int64_t> daily_cells() const { return daily_cells_; }

 private:
  static constexpr std::uint16_t no_link = UINT16_MAX;

  /// An Arrival is fire that comes to a cell by a link of some shape, or by `no_link` if it is ignited.
  struct Arrival {
    Cell cell;
    std::uint32_t tick;
    std::uint16_t shape;
    bool is_first;  ///< It lowered the cell's time. If not, it tied, and matters only for the flames.
  };
  struct OutOfMemory {};

  // These steps make up a period, in this order.
  void start_new_links();
  void resume_crossings();
  void ignite_due();
  void spread();
  void keep_late_links();
  void keep_late_embers();

  void arrive(Cell cell, std::uint32_t tick, std::uint16_t shape);
  void ignite(const PendingIgnition& pending);
  void expand(Cell cell, std::uint32_t tick);
  void throw_ember(Cell cell, std::uint32_t launch);
  void settle(std::span<const Arrival> arrivals);
  void keep_within_limits();
  [[gnu::noinline]] void make_room_in_field();

  const std::int32_t* links_of(Cell cell, FieldRun& run);
  [[gnu::noinline]] void time_links(Cell cell, FieldRun& run);
  std::uint32_t time_link(Cell from, std::uint32_t shape);
  /// Returns a bit for each link of a stencil whose target has no arrival time yet.
  [[nodiscard]] std::uint32_t links_to_unburned(Cell cell, int stencil) const;
  bool can_ever_cross(Cell from, LinkShape to_neighbour);
  bool is_on_front(Cell cell);
  [[nodiscard]] Cell target_of(Cell from, std::uint32_t shape) const {
    return {from.column + table_.shapes[shape].columns, from.row + table_.shapes[shape].rows};
  }
  void mark_burned(Cell cell);
  [[gnu::noinline]] void find_offsets();

  const StencilTable& table_ = stencil_table();
  const Heartbeat& heartbeat_;
  Box grid_;
  Spotting spotting_;
  Acceleration acceleration_;
  bool with_flames_;
  MetricField field_;
  RunTimer timer_{acceleration_, false};
  FireWindow window_;
  BucketQueue<Arrival> queue_;
  /// For each stencil, how far its links' targets are from their start in the window, and then zeros.
  std::vector<std::array<std::int32_t, max_links>> offsets_;
  std::vector<std::int32_t> shape_offsets_ = std::vector<std::int32_t>(table_.shapes.size());
  std::ptrdiff_t offsets_stride_ = 0;
  /// While two stencils are compared, the shapes of the first are marked here with `stamp_`.
  std::vector<std::uint64_t> stamps_ = std::vector<std::uint64_t>(table_.shapes.size());
  std::uint64_t stamp_ = 0;

  // The remaining members belong to the current fire and its current period.
  Limits limits_;
  std::uint32_t ember_key_ = 0;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
  bool is_last_period_ = false;
  std::uint32_t now_ = 0;  ///< No link that is yet to be followed arrives until after this tick.
  std::int64_t burned_cells_ = 0;
  std::int64_t next_heartbeat_ = 0;
  std::size_t borrowed_bytes_ = 0;
  std::optional<std::int64_t>
      cells_at_clearing_;  ///< The burned cells when the field last filled up in this period.
  std::vector<FrontCell> front_;
  std::vector<FrontCell>
      unfinished_;  ///< The period's cells that have a link which it is too short to cross.
  std::vector<LinkFire> crossings_;
  std::vector<PendingIgnition> pending_;
  std::vector<PendingIgnition>
      thrown_;  ///< The period's embers, with those of times that were later improved.
  std::vector<PendingIgnition> landed_;
  std::vector<std::int64_t> daily_cells_;
};

}  // namespace burnscape
