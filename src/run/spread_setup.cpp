#include "run/spread_setup.hpp"

#include "solvers/weather/case_sources.hpp"

namespace burnscape {
namespace {

/// Returns a problem with the case's settings and sources, and with no weather yet.
SpreadProblem case_problem(const Case& settings, const LandscapeSource& landscape, WeatherSource weather,
                           WindSource wind, const std::shared_ptr<const LocalSources>& local) {
  const FireSettings& fire = settings.fire;
  const MoistureSource moisture = local ? raster_moisture(*local) : MoistureSource();
  return {
      {&landscape,
       fire.method,
       fire.automaton,
       settings.seed,
       {static_cast<std::uint32_t>(fire.spot_probability * UINT32_MAX)}},
      std::make_shared<const FireSources>(FireSources{
          std::move(weather), std::move(wind), make_behavior_source(settings, landscape, moisture, local)}),
      0,
      settings.weather.duration_s};
}

/// Returns the weather of a scenario that burns without a pause, in weather that its behaviour model finds
/// the same throughout. Only formulas read the air's temperature and humidity.
std::optional<Conditions> steady_weather(const SpreadProblem& problem, bool reads_air) {
  std::optional<Conditions> steady;
  double end_s = 0;
  for (Period& period : problem.periods()) {
    if (!reads_air) period.weather.air = {};
    if (period.begin_s != end_s || (steady && period.weather != *steady)) return std::nullopt;
    steady = period.weather;
    end_s = period.end_s;
  }
  return end_s == problem.duration_s ? steady : std::nullopt;
}

}  // namespace

SpreadProblem make_spread_problem(const Case& settings, const LandscapeSource& landscape, WindSource wind,
                                  const std::optional<Conditions>& weather,
                                  const std::shared_ptr<const LocalSources>& local) {
  return case_problem(settings, landscape, {}, std::move(wind), local)
      .under(weather ? *weather : weather_at_start(settings.weather.own_scenario(), settings.weather));
}

std::vector<SpreadProblem> make_spread_problems(const Case& settings, const ScenarioTable& scenarios,
                                                bool weighted, const LandscapeSource& landscape,
                                                WindSource wind,
                                                const std::shared_ptr<const LocalSources>& local) {
  std::vector<SpreadProblem> problems(
      scenarios.size(),
      case_problem(settings, landscape, tabled_weather(scenarios, settings.weather), std::move(wind), local));
  std::map<Conditions, int> first_in;
  std::map<Conditions, int> longest_in;
  for (int number = 0; number < scenarios.size(); ++number) {
    SpreadProblem& problem = problems[number];
    problem.scenario = number;
    problem.duration_s = scenarios[number].duration_s;
    const std::uint64_t weight = scenarios.weight(number);
    if (weighted) problem.weight = {weight, std::max<std::uint64_t>(1, weight * weight / whole_weight)};
    const std::optional<Conditions> steady = steady_weather(problem, !settings.fire.formulas.empty());
    problem.changes = !steady;
    if (!steady) continue;
    problem.conditions = *steady;
    problem.behavior_from = first_in.try_emplace(steady->without_wind(), number).first->second;
    problem.behavior = problem.behavior_from < number ? problems[problem.behavior_from].behavior
                                                      : problem.sources->behavior(*steady);
    int& longest = longest_in.try_emplace(*steady, number).first->second;
    if (problem.duration_s > problems[longest].duration_s) longest = number;
  }
  for (SpreadProblem& problem : problems) {
    if (!problem.changes) problem.links_from = longest_in.at(problem.conditions);
  }
  return problems;
}

}  // namespace burnscape
