#include "solvers/fire/fire_model.hpp"

#include "core/errors.hpp"

namespace burnscape {

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, FireConventions conventions) {
  constexpr int crown_model = 10;
  return {make_fuel_bed(model, moisture, conventions),
          make_fuel_bed(*find_fuel_model(crown_model, conventions), moisture, conventions), true};
}

FuelTable make_fuels(const MoistureTable& moistures, const FireSettings& settings,
                     std::span<const FuelModel> custom) {
  std::vector<Fuel> fuels(highest_fuel_number + 1);
  for (int number = 0; number <= highest_fuel_number; ++number) {
    const FuelModel* model = find_fuel_model(number, settings.conventions, custom);
    const auto listed = moistures.find(moistures.contains(number) ? number : 0);
    // The survey refuses a landscape that holds a model with no moistures.
    if (model == nullptr || listed == moistures.end()) continue;
    fuels[number] = make_fuel(*model, listed->second, settings.conventions);
    if (const auto factor = settings.rate_factors.find(number); factor != settings.rate_factors.end())
      fuels[number].surface.calm_rate_ft_min *= factor->second;
  }
  return std::make_shared<const std::vector<Fuel>>(std::move(fuels));
}

std::uint32_t FireModel::ember_key(std::int64_t fire) const {
  return static_cast<std::uint32_t>(Digest().add(seed).add_text("ember").add(fire).value());
}

std::uint32_t FireModel::ticks_within(double seconds) const {
  // The allowance keeps a duration that is a whole number of ticks from losing one to rounding.
  const double ticks = std::floor(seconds / tick_s() + 1e-6);
  if (ticks >= UINT32_MAX) {
    refuse("weather.duration is too long for cells of ", landscape->grid().cell_m, " m; use at most ",
           std::floor(UINT32_MAX * tick_s() / units::day), " d");
  }
  return static_cast<std::uint32_t>(ticks);
}

FireModel make_fire_model(const Case& settings, const LandscapeSource& landscape, WindSource wind_20ft) {
  return {.landscape = &landscape,
          .fuels = make_fuels(settings.weather.moisture, settings.fire, landscape.custom_fuels()),
          .wind = std::move(wind_20ft),
          .options = {settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                      settings.weather.foliar_moisture},
          .duration_s = settings.weather.duration_s,
          .method = settings.fire.method,
          .automaton = settings.fire.automaton,
          .seed = settings.seed,
          .spotting = {static_cast<std::uint32_t>(settings.fire.spot_probability * UINT32_MAX)}};
}

std::vector<FireModel> make_fire_models(const Case& settings, const ScenarioTable& scenarios, bool weighted,
                                        const LandscapeSource& landscape, const ScenarioWind& wind_20ft) {
  std::vector<FireModel> models(scenarios.size(), make_fire_model(settings, landscape, {}));
  std::map<Moisture, int> first_with;
  for (int number = 0; number < scenarios.size(); ++number) {
    const Scenario& scenario = scenarios[number];
    FireModel& model = models[number];
    model.fuels_from = first_with.try_emplace(scenario.moisture, number).first->second;
    model.fuels = model.fuels_from < number ? models[model.fuels_from].fuels
                                            : make_fuels(moistures_in(scenario, settings.weather.moisture),
                                                         settings.fire, landscape.custom_fuels());
    model.wind = wind_20ft(scenario);
    model.duration_s = scenario.duration_s;
    model.links_from = scenarios.longest_alike(number);
    const std::uint64_t weight = scenarios.weight(number);
    if (weighted) model.weight = {weight, std::max<std::uint64_t>(1, weight * weight / whole_weight)};
  }
  return models;
}

}  // namespace burnscape
