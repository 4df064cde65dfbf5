#include "tests/support/fires.hpp"

#include "plan/ignition_list.hpp"
#include "run/backend.hpp"
#include "run/wind_phase.hpp"

namespace burnscape::test {
namespace {

LandCell land_at(const SpreadProblem& problem, Cell cell) {
  return problem.landscape->read(Box::of(cell))[cell];
}

}  // namespace

SpreadProblem dry_problem(const LandscapeSource& landscape, double wind_kmh, double wind_from_deg,
                          double duration_s, CrownMethod crown, WindSource wind) {
  Case settings{.fire = {.crown = crown}};
  settings.weather = {.wind_speed_ms = wind_kmh * units::km_per_hour,
                      .wind_from_deg = wind_from_deg,
                      .moisture = {{0, {0.04, 0.05, 0.06, 0.4, 0.7}}},
                      .duration_s = duration_s};
  return make_spread_problem(settings, landscape, wind ? std::move(wind) : uniform_wind(settings.weather));
}

HeadFire head_fire_of(const SpreadProblem& problem, Cell cell) {
  HeadFire fire;
  problem.for_each_head_fire(problem.landscape->read(Box::of(cell)), Box::of(cell),
                             [&](const CellSite& /*site*/, const HeadFire& found) { fire = found; });
  return fire;
}

SpreadProblem with_turning_wind(const SpreadProblem& problem, int periods, double turn_deg) {
  std::vector<Period> all;
  for (Conditions now = problem.conditions; std::ssize(all) < periods; now.wind_from_deg += turn_deg)
    all.push_back({all.empty() ? 0 : all.back().end_s,
                   problem.duration_s * static_cast<double>(all.size() + 1) / periods, now});
  return problem.through(all);
}

Raster<float> burn_from(const SpreadProblem& problem, Cell origin) {
  const auto engine = make_engine(problem, {.keep_arrivals = true});
  Raster<float> minutes(problem.landscape->grid().box(), no_data_value);
  minutes.paste(burn_all(*engine, IgnitionList({{0, origin}})).arrivals.at(0).minutes);
  return minutes;
}

std::string difference(const Tally& a, const Tally& b, Box grid) {
  if (a.fires != b.fires) return "the fires differ";
  if (a.hits != b.hits || a.areas != b.areas) return "the assets hit, or the areas, differ";
  if (a.courses != b.courses || a.footprints != b.footprints || a.scars.size() != b.scars.size())
    return "the courses, footprints or scars differ";
  for (const auto& [number, layer] : b.layers) {
    if (!a.layers.contains(number) || a.layers.at(number).read(grid) != layer.read(grid))
      return "a layer of sums differs";
  }
  if (a.counts.read(grid) != b.counts.read(grid)) return "the counts differ";
  const bool same_times =
      std::ranges::equal(a.arrivals, b.arrivals, {}, &ArrivalTimes::minutes, &ArrivalTimes::minutes);
  return same_times ? "" : "the arrival times differ";
}

std::int64_t burned_cells(const Tally& tally) {
  std::int64_t cells = 0;
  for (const FireRecord& fire : tally.fires) cells += fire.cells;
  return cells;
}

double duration_of_run(const SpreadProblem& problem, Cell origin, double cells) {
  return cells * problem.landscape->grid().cell_m / head_fire_of(problem, origin).rate_ms;
}

ExactEllipse::ExactEllipse(const SpreadProblem& problem, Cell origin)
    : origin_(origin),
      land_(land_at(problem, origin)),
      head_(head_fire_of(problem, origin)),
      run_cells_(problem.duration_s / duration_of_run(problem, origin, 1)) {}

bool ExactEllipse::holds(Vec2 cells) const {
  const double eccentricity = std::sqrt(1 - 1 / (head_.length_to_breadth * head_.length_to_breadth));
  const double major = run_cells_ / (1 + eccentricity);
  const Vec2 uphill = unit(widen(land_.gradient));
  const Vec2 on_ground = cells + (std::hypot(1, length(land_.gradient)) - 1) * dot(cells, uphill) * uphill;
  return length(Vec2{dot(on_ground, widen(head_.heading)) - major * eccentricity,
                     cross(on_ground, widen(head_.heading)) * head_.length_to_breadth}) <= major;
}

double ExactEllipse::overlap(const Raster<float>& arrival) const {
  return test::overlap(arrival, tabulate(arrival.box(), [&](Cell cell) {
                         return holds({static_cast<double>(cell.column - origin_.column),
                                       static_cast<double>(origin_.row - cell.row)})
                                    ? 0
                                    : no_data_value;
                       }));
}

}  // namespace burnscape::test
