#pragma once

#include <string>

#include "run/spread_setup.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "tests/support/overlap.hpp"

/// Needs no library, so that the device checks can use it too.
namespace burnscape::test {

/// Dry fuel under a uniform wind.
SpreadProblem dry_problem(const LandscapeSource& landscape, double wind_kmh, double wind_from_deg,
                          double duration_s, CrownMethod crown = CrownMethod::none, WindSource wind = {});

inline constexpr std::array engine_choices{EngineChoice::lanes, EngineChoice::shared_front,
                                           EngineChoice::lone_front};

/// Returns a steady problem with its duration cut into equal periods, from each of which to the next the wind
/// turns.
SpreadProblem with_turning_wind(const SpreadProblem& problem, int periods, double turn_deg);

/// Returns the head fire of one cell.
HeadFire head_fire_of(const SpreadProblem& problem, Cell cell);

/// The arrival times of one fire on the CPU, by the model's method, over the whole grid.
Raster<float> burn_from(const SpreadProblem& problem, Cell origin);

/// What differs between two tallies; empty when nothing does.
std::string difference(const Tally& a, const Tally& b, Box grid);

std::int64_t burned_cells(const Tally& tally);

/// The exact fire on a plane of uniform fuel.
class ExactEllipse {
 public:
  ExactEllipse(const SpreadProblem& problem, Cell origin);

  /// For a position in cells from the origin's centre, east and north.
  [[nodiscard]] bool holds(Vec2 cells) const;
  /// Cells in both this and a fire, over cells in either.
  [[nodiscard]] double overlap(const Raster<float>& arrival) const;

 private:
  Cell origin_;
  LandCell land_;
  HeadFire head_;
  double run_cells_;
};

/// The duration in which the head runs some cells from a cell of a uniform plane.
double duration_of_run(const SpreadProblem& problem, Cell origin, double cells);

}  // namespace burnscape::test
