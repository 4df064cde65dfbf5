#include "run/spread_setup.hpp"

#include "solvers/weather/case_sources.hpp"

namespace burnscape {
namespace {

/// Returns a problem with the case's settings and sources, and with no weather yet.
SpreadProblem case_problem(const Case& settings, const LandscapeSource& landscape, WeatherSource weather,
                           WindSource wind, const std::shared_ptr<const LocalSources>& local,
                           MeshWindSource on_mesh = {}) {
  const FireSettings& fire = settings.fire;
  const MoistureSource moisture = local ? raster_moisture(*local) : MoistureSource();
  SpreadProblem problem{
      {.landscape = &landscape,
       .method = fire.method,
       .automaton = fire.automaton,
       .seed = settings.seed,
       .spotting = {Spotting::threshold_of(fire.spot_probability)},
       .vary = settings.weather.vary},
      std::make_shared<const FireSources>(FireSources{
          std::move(weather), std::move(wind), make_behavior_source(settings, landscape, moisture, local),
          std::move(on_mesh), !local, settings.landscape.is_fbp}),
      0,
      settings.weather.duration_s};
  problem.spotting.delay_ticks = problem.ticks_within(fire.spot_delay_s);
  if (fire.accelerates)
    settings.landscape.is_fbp ? void(problem.point_lag_s = fbp_point_lag_s) : problem.accelerate();
  return problem;
}

}  // namespace

SpreadProblem make_spread_problem(const Case& settings, const LandscapeSource& landscape, WindSource wind,
                                  const std::optional<Conditions>& weather,
                                  const std::shared_ptr<const LocalSources>& local) {
  return case_problem(settings, landscape, {}, std::move(wind), local)
      .under(weather ? *weather : weather_at_start(settings.weather.own_scenario(), settings.weather));
}

SpreadProblems make_spread_problems(const Case& settings, const ScenarioTable& scenarios, bool weighted,
                                    const LandscapeSource& landscape, WindSource wind,
                                    const std::shared_ptr<const LocalSources>& local,
                                    MeshWindSource on_mesh) {
  const SpreadProblem common = case_problem(
      settings, landscape,
      tabled_weather(scenarios, settings.weather, !settings.fire.formulas.empty() || settings.wind.diurnal),
      std::move(wind), local, std::move(on_mesh));
  if (settings.has_courses()) {
    SpreadProblem seasonal = common;
    seasonal.has_courses = seasonal.changes = true;
    seasonal.repeats_weather = settings.history.is_on && !settings.weather.vary;
    seasonal.spotting.threshold = Spotting::threshold_of(settings.spot_probability());
    return seasonal;
  }
  const auto make = [common, scenarios, weighted](int number) {
    SpreadProblem problem = common;
    problem.scenario = number;
    problem.duration_s = scenarios[number].duration_s;
    problem.links_from = scenarios.longest_alike(number);
    const std::uint64_t weight = scenarios.weight(number);
    if (weighted) problem.weight = {weight, std::max<std::uint64_t>(1, weight * weight / whole_weight)};
    const std::vector<Period> periods = problem.sources->weather(number);
    problem.changes = periods.size() != 1 || periods[0].begin_s > 0 || periods[0].end_s < problem.duration_s;
    if (!problem.changes) return problem.under(periods[0].weather);
    // A steady scenario takes its links from a longer one that may change later, but starts in the same
    // weather.
    if (!periods.empty()) problem.conditions = periods[0].weather;
    return problem;
  };
  const auto [shortest, longest] = std::ranges::minmax(scenarios.rows(), {}, &Scenario::duration_s);
  return {scenarios.size(), shortest.duration_s, longest.duration_s, make};
}

}  // namespace burnscape
