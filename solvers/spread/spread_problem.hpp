#pragma once

#include "kernels/spread/acceleration.hpp"
#include "kernels/spread/flame_parameters.hpp"
#include "solvers/behavior/behavior.hpp"
#include "tally/accumulate.hpp"

namespace burnscape {

/// A tick is the time in which this speed crosses a cell: 1 s for cells of 30 m. It depends on nothing else,
/// so a fire is the same in every case that holds it.
inline constexpr double standard_cell_per_tick_ms = 30;

/// FireSources supply the weather, wind and fire behaviour of all of a case's scenarios.
struct FireSources {
  WeatherSource weather;
  WindSource wind;
  BehaviorSource behavior;
  MeshWindSource on_mesh;  ///< This may be empty.
  /// The behaviour is a DeviceModel in every weather, as no raster, formula or conditioning enters it.
  bool has_device_model = false;
  bool is_canadian = false;  ///< The behaviour is that of the FBP system.
};

/// SpreadSettings are the choices that are the same for every fire of a case.
struct SpreadSettings {
  const LandscapeSource* landscape = nullptr;
  FireMethod method = FireMethod::travel_time;
  AutomatonSettings automaton;
  std::uint64_t seed = 1;
  Spotting spotting;
  double cell_per_tick_ms = standard_cell_per_tick_ms;
  std::optional<WeatherSpreads> vary;  ///< Set if each fire draws its own weather.
  Acceleration acceleration;

  bool has_courses = false;      ///< Each fire brings its own periods, in `Ignition::course`.
  bool repeats_weather = false;  ///< Those periods draw on a few weathers, whose links are worth keeping.
  /// Returns how far a fire from a point falls behind a steady one in some seconds, under a behaviour model
  /// that has its own acceleration.
  std::function<double(const LandCell&, const HeadFire&, double seconds)> point_lag_s;

  /// Makes fronts accelerate. Spot fires start from points, and so gain that lag.
  void accelerate();
  [[nodiscard]] bool lags_at_points() const { return acceleration.is_on() || point_lag_s; }
  /// Returns whether the fires of one batch burn in different weathers.
  [[nodiscard]] bool varies() const { return vary || has_courses; }
  [[nodiscard]] MetricTerms metric_terms() const {
    return {landscape->grid().cell_m, cell_per_tick_ms, spots()};
  }
  [[nodiscard]] bool spots() const { return spotting.threshold > 0; }
  /// Returns the key of a fire's ember draws, which depends only on the seed and the fire's id.
  [[nodiscard]] std::uint32_t ember_key(std::int64_t fire) const;
  [[nodiscard]] double tick_s() const { return landscape->grid().cell_m / cell_per_tick_ms; }
  [[nodiscard]] float minutes_of(double ticks) const {
    return static_cast<float>(ticks * tick_s() / units::minute);
  }
  /// Returns the whole ticks in a time. It throws InputError if they do not fit 32 bits.
  [[nodiscard]] std::uint32_t ticks_within(double seconds) const;
  /// Returns whether a duration fits lanes of 16 bits.
  [[nodiscard]] bool is_narrow(double duration_s) const { return ticks_within(duration_s) < UINT16_MAX; }
};

/// A SpreadProblem is all that decides where the fires of one scenario go.
struct SpreadProblem : SpreadSettings {
  std::shared_ptr<const FireSources> sources;
  int scenario = 0;
  double duration_s = 0;
  BatchWeight weight;
  int links_from = 0;  ///< The longest scenario in the same weather, whose links this one shares.
  /// Whether the weather changes or pauses while fires burn. Setting it for a steady scenario changes no
  /// result. The members below it are for steady weather only.
  bool changes = false;
  Conditions conditions;
  Behavior behavior;

  /// Returns the periods of the fire with an id. If the last burn period ends before the duration does, an
  /// empty period follows, to ignite the cells whose time comes in between.
  [[nodiscard]] std::vector<Period> periods_to_end(std::int64_t fire) const;
  /// Returns a fire's course if it has one, and otherwise `periods_to_end`.
  [[nodiscard]] std::vector<Period> periods_of(const Ignition& fire) const;
  /// Returns this problem in the steady weather of one period.
  [[nodiscard]] SpreadProblem under(const Conditions& weather) const;
  /// Returns this problem in weather that changes through some periods.
  [[nodiscard]] SpreadProblem through(std::vector<Period> periods) const;
  [[nodiscard]] SurfaceWind wind(Box cells) const { return sources->wind(cells, conditions); }
  [[nodiscard]] HeadFires head_fires(Box cells) const {
    return behavior.over(cells, conditions, wind(cells));
  }
  /// Visits the cells of a box that `land` covers.
  void for_each_head_fire(const Raster<LandCell>& land, Box cells,
                          const std::function<void(const CellSite&, const HeadFire&)>& visit) const;

  /// Returns the tick at which fire leaves one of an ignition's cells. Under acceleration a point lags, but
  /// not beyond the duration, so that it still burns.
  [[nodiscard]] std::uint32_t departure_tick(const Ignition& ignition, std::size_t cell) const;
  /// Returns a fire's arrival times, in which its points have the times of their ignition, without that lag.
  [[nodiscard]] ArrivalTimes arrival_times(const Ignition& ignition, Raster<float> minutes) const;

  [[nodiscard]] std::uint32_t duration_ticks() const { return ticks_within(duration_s); }
  [[nodiscard]] bool fits_narrow_lanes() const { return is_narrow(duration_s); }
  /// Throws InputError unless the duration and a link together fit 32 bits, as changing weather needs.
  void require_few_enough_ticks() const;

  /// Returns periods in the weather that a fire draws under `vary`.
  [[nodiscard]] std::vector<Period> varied(std::vector<Period> periods, std::int64_t fire) const;
};

/// SpreadProblems are a case's problems, indexed by scenario. They all have the same SpreadSettings. Each is
/// made when it is asked for, so a scenario in which no fire burns costs nothing. Copies are cheap.
class SpreadProblems {
 public:
  SpreadProblems(const SpreadProblem& only)
      : SpreadProblems(1, only.duration_s, only.duration_s, [only](int /*scenario*/) { return only; }) {}
  /// Any thread may call `make`.
  SpreadProblems(int count, double shortest_s, double longest_s,
                 std::function<SpreadProblem(int scenario)> make);

  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] SpreadProblem operator[](int scenario) const { return shared_->make(scenario); }
  [[nodiscard]] const SpreadProblem& front() const { return shared_->first; }
  [[nodiscard]] SpreadProblem of(const FireBatch& batch) const { return (*this)[batch.front().scenario]; }
  [[nodiscard]] double shortest_s() const { return shortest_s_; }
  [[nodiscard]] double longest_s() const { return longest_s_; }
  [[nodiscard]] bool has_both_lane_widths() const {
    return front().is_narrow(shortest_s_) != front().is_narrow(longest_s_);
  }

 private:
  struct Shared {
    SpreadProblem first;
    std::function<SpreadProblem(int)> make;
  };

  int count_;
  std::shared_ptr<const Shared> shared_;
  double shortest_s_;
  double longest_s_;
};

}  // namespace burnscape
