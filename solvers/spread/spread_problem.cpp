#include "solvers/spread/spread_problem.hpp"

#include "base/errors.hpp"
#include "kernels/spread/links.hpp"
#include "model/fire_course.hpp"

namespace burnscape {

std::uint32_t SpreadSettings::ember_key(std::int64_t fire) const {
  return static_cast<std::uint32_t>(CounterRng().add(seed).add_text("ember").add(fire).value());
}

std::uint32_t SpreadSettings::ticks_within(double seconds) const {
  // The allowance keeps a duration that is a whole number of ticks from losing one to rounding.
  const double ticks = std::floor(seconds / tick_s() + 1e-6);
  if (ticks >= UINT32_MAX) {
    throw InputError(concat("weather.duration is too long for cells of ", landscape->grid().cell_m,
                            " m; use at most ", std::floor(UINT32_MAX * tick_s() / units::day), " d"));
  }
  return static_cast<std::uint32_t>(ticks);
}

void SpreadSettings::accelerate() {
  acceleration = {static_cast<float>(line_lag_s / tick_s()),
                  static_cast<float>(fuel_patch_m / landscape->grid().cell_m)};
  spotting.delay_ticks += ticks_within(usual_point_lag_s);
}

std::uint32_t SpreadProblem::departure_tick(const Ignition& ignition, std::size_t cell) const {
  const double delay_s = ignition.delay_s(cell);
  if (!lags_at_points() || !ignition.is_point(cell)) return ticks_within(delay_s);
  const double end_s = ignition.course ? ignition.course->periods.front().end_s : duration_s;
  double lag_s = usual_point_lag_s;
  if (point_lag_s && delay_s < end_s) {
    const std::vector<Period> periods = periods_of(ignition);
    const auto first =
        std::ranges::upper_bound(periods.begin(), periods.end() - 1, delay_s, {}, &Period::end_s);
    const Cell point = ignition.cells[cell];
    // The wind is interpolated over whole runs.
    const Box run = Box{point.column / run_cells * run_cells, point.row,
                        (point.column / run_cells + 1) * run_cells, point.row + 1};
    under(first->weather)
        .for_each_head_fire(landscape->read(run), run, [&](const CellSite& site, const HeadFire& fire) {
          if (site.cell == point)
            lag_s = std::max(0.0, first->begin_s - delay_s) + point_lag_s(site.land, fire, end_s - delay_s);
        });
  }
  return ticks_within(std::max(delay_s, std::min(delay_s + lag_s, end_s)));
}

ArrivalTimes SpreadProblem::arrival_times(const Ignition& ignition, Raster<float> minutes) const {
  for (std::size_t index = 0; lags_at_points() && index < ignition.cells.size(); ++index) {
    const Cell cell = ignition.cells[index];
    if (minutes.box().contains(cell) && minutes[cell] != no_data_value)
      minutes[cell] = std::min(minutes[cell], minutes_of(ticks_within(ignition.delay_s(index))));
  }
  return {ignition.number, std::move(minutes)};
}

SpreadProblem SpreadProblem::under(const Conditions& weather) const {
  return {
      {*this}, sources, scenario, duration_s, weight, links_from, false, weather, sources->behavior(weather)};
}

std::vector<Period> SpreadProblem::periods_to_end(std::int64_t fire) const {
  std::vector<Period> periods =
      changes ? sources->weather(scenario) : std::vector<Period>{{0, duration_s, conditions}};
  if (periods.back().end_s < duration_s) periods.push_back({duration_s, duration_s, periods.back().weather});
  return varied(std::move(periods), fire);
}

std::vector<Period> SpreadProblem::periods_of(const Ignition& fire) const {
  return fire.course ? varied(fire.course->periods, fire.number) : periods_to_end(fire.number);
}

SpreadProblem SpreadProblem::through(std::vector<Period> periods) const {
  FireSources changing = *sources;
  changing.weather = [all = std::move(periods)](int /*scenario*/) { return all; };
  SpreadProblem problem = *this;
  problem.sources = std::make_shared<const FireSources>(std::move(changing));
  problem.changes = true;
  return problem;
}

std::vector<Period> SpreadProblem::varied(std::vector<Period> periods, std::int64_t fire) const {
  if (!vary) return periods;
  const Perturbation drawn = draw_for_fire(*vary, seed, fire);
  for (Period& period : periods) period.weather.perturbation = drawn;
  return periods;
}

void SpreadProblem::for_each_head_fire(
    const Raster<LandCell>& land, Box cells,
    const std::function<void(const CellSite&, const HeadFire&)>& visit) const {
  const HeadFires fires_of = head_fires(cells);
  for_each_run(land, cells, [&](Cell first, const LandRun& run, int count) {
    const BehaviorRun found = fires_of(first, run);
    for (int lane = 0; lane < count; ++lane)
      visit(site_at(first, run, found.wind_20ft_ms, lane), fire_at(found.fires, lane));
  });
}

void SpreadProblem::require_few_enough_ticks() const {
  if (duration_ticks() >= blocked)
    throw InputError("weather.duration is too long for changing weather on cells this small; shorten it");
}

SpreadProblems::SpreadProblems(int count, double shortest_s, double longest_s,
                               std::function<SpreadProblem(int scenario)> make)
    : count_(count),
      shared_(std::make_shared<const Shared>(Shared{make(0), std::move(make)})),
      shortest_s_(shortest_s),
      longest_s_(longest_s) {}

}  // namespace burnscape
