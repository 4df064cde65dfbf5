#include "solvers/fire/fire_model.hpp"

#include "core/errors.hpp"

namespace burnscape {

Fuel make_fuel(const FuelModel& model, const Moisture& moisture, FireConventions conventions) {
  constexpr int crown_model = 10;
  return {make_fuel_bed(model, moisture, conventions),
          make_fuel_bed(*find_fuel_model(crown_model, conventions), moisture, conventions), true};
}

std::vector<Fuel> make_fuels(const MoistureTable& moistures, FireConventions conventions) {
  std::vector<Fuel> fuels(highest_fuel_number + 1);
  for (const FuelModel& model : standard_fuel_models(conventions)) {
    auto listed = moistures.find(model.number);
    if (listed == moistures.end()) listed = moistures.find(0);
    // The survey refuses a landscape that holds a model with no moistures.
    if (listed != moistures.end()) fuels[model.number] = make_fuel(model, listed->second, conventions);
  }
  return fuels;
}

std::uint32_t FireModel::duration_ticks() const {
  // The allowance keeps a duration that is a whole number of ticks from losing one to rounding.
  const double ticks = std::floor(duration_s / tick_s() + 1e-6);
  if (ticks >= UINT32_MAX) {
    refuse("weather.duration is too long for cells of ", landscape->grid().cell_m, " m; use at most ",
           std::floor(UINT32_MAX * tick_s() / units::day), " d");
  }
  return static_cast<std::uint32_t>(ticks);
}

FireModel make_fire_model(const Case& settings, const LandscapeSource& landscape, WindSource wind_20ft) {
  return {.landscape = &landscape,
          .fuels = make_fuels(settings.weather.moisture, settings.fire.conventions),
          .wind = std::move(wind_20ft),
          .options = {settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                      settings.weather.foliar_moisture},
          .duration_s = settings.weather.duration_s,
          .method = settings.fire.method,
          .automaton = settings.fire.automaton,
          .seed = settings.seed};
}

}  // namespace burnscape
