#include "solvers/spread/spread_problem.hpp"

#include "base/errors.hpp"

namespace burnscape {

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, FireConventions conventions) {
  constexpr int crown_model = 10;
  return {make_fuel_bed(model, moisture, conventions),
          make_fuel_bed(*find_fuel_model(crown_model, conventions), moisture, conventions), true};
}

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, const FireSettings& settings) {
  Fuel fuel = make_fuel(model, moisture, settings.conventions);
  if (const auto factor = settings.rate_factors.find(model.number); factor != settings.rate_factors.end())
    fuel.surface.calm_rate_ft_min *= factor->second;
  return fuel;
}

FuelTable make_fuels(const MoistureTable& moistures, const FireSettings& settings,
                     std::span<const FuelModel> custom) {
  std::vector<Fuel> fuels(fuel_numbers);
  for (Fuel& by_formula : std::span(fuels).subspan(first_formula_fuel)) by_formula.burnable = true;
  for (int number = 0; number <= highest_fuel_number; ++number) {
    const FuelModel* model = find_fuel_model(number, settings.conventions, custom);
    const auto listed = moistures.find(moistures.contains(number) ? number : 0);
    // The survey refuses a landscape that holds a model with no moistures.
    if (model == nullptr || listed == moistures.end()) continue;
    fuels[number] = make_fuel(*model, listed->second, settings);
  }
  return std::make_shared<const std::vector<Fuel>>(std::move(fuels));
}

std::uint32_t SpreadProblem::ember_key(std::int64_t fire) const {
  return static_cast<std::uint32_t>(CounterRng().add(seed).add_text("ember").add(fire).value());
}

std::uint32_t SpreadProblem::ticks_within(double seconds) const {
  // The allowance keeps a duration that is a whole number of ticks from losing one to rounding.
  const double ticks = std::floor(seconds / tick_s() + 1e-6);
  if (ticks >= UINT32_MAX) {
    refuse("weather.duration is too long for cells of ", landscape->grid().cell_m, " m; use at most ",
           std::floor(UINT32_MAX * tick_s() / units::day), " d");
  }
  return static_cast<std::uint32_t>(ticks);
}

SpreadProblem make_spread_problem(const Case& settings, const LandscapeSource& landscape,
                                  WindSource wind_20ft, const std::optional<Scenario>& weather,
                                  std::shared_ptr<const LocalSources> local) {
  const Scenario scenario = weather.value_or(settings.weather.own_scenario());
  return {.landscape = &landscape,
          .fuels = make_fuels(moistures_in(scenario, settings.weather.moisture), settings.fire,
                              landscape.custom_fuels()),
          .wind = std::move(wind_20ft),
          .options = {settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                      settings.weather.foliar_moisture},
          .duration_s = scenario.duration_s,
          .method = settings.fire.method,
          .automaton = settings.fire.automaton,
          .seed = settings.seed,
          .spotting = {static_cast<std::uint32_t>(settings.fire.spot_probability * UINT32_MAX)},
          .weather = scenario,
          .local = std::move(local)};
}

std::vector<SpreadProblem> make_spread_problems(const Case& settings, const ScenarioTable& scenarios,
                                                bool weighted, const LandscapeSource& landscape,
                                                const ScenarioWind& wind_20ft,
                                                const std::shared_ptr<const LocalSources>& local) {
  const auto timeline = std::make_shared<const Timeline>(
      Timeline{[&settings](const Scenario& scenario) { return periods_of(scenario, settings.weather); },
               [&settings, &landscape, wind_20ft, local](const Scenario& weather) {
                 return make_spread_problem(settings, landscape, wind_20ft(weather), weather, local);
               }});
  const bool constant = std::ranges::all_of(scenarios.rows(), [&](const Scenario& scenario) {
    const std::vector<Period> periods = timeline->periods_of(scenario);
    return periods.size() == 1 && periods[0].end_s - periods[0].begin_s == scenario.duration_s;
  });
  std::vector<SpreadProblem> problems(scenarios.size(),
                                      make_spread_problem(settings, landscape, {}, {}, local));
  std::map<std::tuple<Moisture, double>, int> first_with;
  for (int number = 0; number < scenarios.size(); ++number) {
    SpreadProblem& problem = problems[number];
    problem.duration_s = scenarios[number].duration_s;
    const std::uint64_t weight = scenarios.weight(number);
    if (weighted) problem.weight = {weight, std::max<std::uint64_t>(1, weight * weight / whole_weight)};
    if (!constant) {
      problem.weather = scenarios[number];
      problem.timeline = timeline;
      continue;
    }
    const Scenario& weather = problem.weather = weather_at_start(scenarios[number], settings.weather);
    problem.fuels_from =
        first_with.try_emplace({weather.moisture, weather.perturbation.dead_moisture_factor}, number)
            .first->second;
    problem.fuels = problem.fuels_from < number ? problems[problem.fuels_from].fuels
                                                : make_fuels(moistures_in(weather, settings.weather.moisture),
                                                             settings.fire, landscape.custom_fuels());
    problem.wind = wind_20ft(weather);
    problem.links_from = scenarios.longest_alike(number);
  }
  return problems;
}

}  // namespace burnscape
