#include <set>

#include "api/inputs.hpp"
#include "base/hash.hpp"
#include "io/weather/conditioning_spells.hpp"
#include "solvers/moisture/moisture_lattice.hpp"

namespace burnscape {
namespace {

/// Returns the moistures from which each fuel number's sticks start.
std::vector<Moisture> starting_moistures(const Case& settings) {
  const Weather& weather = settings.weather;
  const Conditions first{.moisture =
                             weather.stream ? weather.stream->rows.front().moisture : inherited_moisture};
  const MoistureTable table = moistures_in(first, weather.moisture);
  if (table.empty())
    throw InputError(settings.given_keys.at("weather.conditioning") +
                     " needs the moistures from which its sticks start; add weather.moisture");
  std::vector<Moisture> starts(first_fbp_fuel, table.begin()->second);
  for (int number = 0; number < first_formula_fuel + std::ssize(settings.landscape.formula_codes); ++number) {
    const int code =
        number < first_formula_fuel ? number : settings.landscape.formula_codes[number - first_formula_fuel];
    if (table.contains(code)) starts[number] = table.at(code);
  }
  return starts;
}

}  // namespace

SunPath Inputs::sun_path() const {
  const std::optional<GlobePosition> position = landscape->position();
  if (!position)
    throw InputError(
        settings.landscape.setting +
        " states no CRS and no latitude, so the sun's path is unknown; add a .prj, or do without "
        "weather.conditioning and wind.diurnal");
  const std::optional<double> offset_s = settings.weather.clock.utc_offset_s();
  // Without a zone or a longitude, the clock is taken to show solar time.
  const double lead_s =
      offset_s && position->longitude_deg
          ? std::remainder(*position->longitude_deg / 15 * units::hour - *offset_s, units::day)
          : 0;
  return {position->latitude_deg, lead_s, position->north};
}

void open_conditioning(Inputs& inputs, Observer& observer) {
  const Weather& weather = inputs.settings.weather;
  if (!weather.conditioning.is_on || inputs.purpose == Purpose::wind) return;
  std::set<double> times_s;
  inputs.for_each_weather(
      [&](const Conditions& now) { times_s.insert(weather.conditioning.end_s.value_or(now.time_s)); });
  StationRecord record{conditioning_spells(weather, std::vector(times_s.begin(), times_s.end()), observer),
                       weather.station_elevation_m.value_or(0), inputs.sun_path()};

  const std::vector<Moisture> starts = starting_moistures(inputs.settings);
  std::set<std::pair<double, double>> distinct;
  for (const Moisture& start : starts) distinct.emplace(start.dead_10h, start.dead_100h);
  hold_memory(
      inputs.memory,
      conditioning_bytes(times_s.size(), distinct.size(), inputs.scan.highest_m - inputs.scan.lowest_m),
      "conditioning the fuels for " + counted(std::ssize(times_s), "hour"), "fewer hours");
  LocalSources local = inputs.local ? *inputs.local : LocalSources();
  local.conditioned = conditioned_moisture(std::move(record), starts);
  inputs.local = std::make_shared<const LocalSources>(std::move(local));
}

}  // namespace burnscape
