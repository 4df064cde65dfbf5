#include "io/case/weather_section.hpp"

#include "io/case/wind_section.hpp"
#include "io/text/moisture_file.hpp"
#include "io/text/scenario_file.hpp"

namespace burnscape {
namespace {

std::optional<Setting> find_or_require(const Section& section, const std::string& key, bool needed,
                                       std::string_view example) {
  return needed ? section.require(key, example) : section.find(key);
}

void read_moisture(const Setting& setting, Weather& weather) {
  if (!setting.is_section()) {
    weather.moisture_file = setting.file();
    weather.moisture = read_moisture_file(*weather.moisture_file);
    return;
  }
  std::vector<std::string> keys;
  keys.reserve(moisture_classes.size());
  for (const MoistureClass& kind : moisture_classes) keys.emplace_back(kind.name);
  const Section section = setting.section(keys);
  for (const MoistureClass& kind : moisture_classes) {
    weather.moisture[0].*kind.member = section.require(kind.name, kind.name[0] == 'd' ? "6" : "70")
                                           .percentage(kind.lowest_pct, kind.highest_pct);
  }
}

void read_open_wind(const Section& section, bool needed, const WindSettings& wind, Weather& weather,
                    Progress& progress) {
  const bool from_files = wind.stations || wind.grids;
  if (const auto speed = find_or_require(section, "wind_speed", needed && !from_files, "30 km/h")) {
    weather.wind_speed_ms = speed->quantity(Dimension::speed, "0 km/h", "400 km/h");
  }
  if (const auto from =
          find_or_require(section, "wind_from", needed && !from_files && weather.wind_speed_ms > 0, "270")) {
    weather.wind_from_deg = from->direction_deg();
  }
  if (const auto height = section.find("wind_height")) {
    weather.wind_height_m = read_wind_height(*height, wind.model);
    if (wind.grids && wind.grids->index)
      progress.warn(height->where() + " does not act: an .atm states its own height");
  }
  if (from_files && (section.find("wind_speed") || section.find("wind_from"))) {
    progress.warn(concat(section.where(), ".wind_speed and wind_from do not act: wind.",
                         wind.stations ? "stations" : "grids", " sets the wind"));
    weather.wind_speed_ms = weather.wind_from_deg = 0;
  }
}

void read_scenarios(const Section& section, Purpose purpose, const WindSettings& wind, Weather& weather) {
  const std::optional<Setting> file = section.find("scenarios");
  if (const auto zones = section.find("zones")) {
    if (!file)
      zones->reject(
          "it chooses among the rows of weather.scenarios, so name a file of those or remove this key");
    weather.zones = zones->file();
  }
  if (!file) return;
  const bool from_files = wind.stations || wind.grids;
  // Only a run needs whole rows.
  const auto if_given = [&](bool given, double value) {
    return given || purpose != Purpose::run ? std::optional(value) : std::nullopt;
  };
  weather.scenarios = read_scenario_file(
      weather.scenario_file.emplace(file->file()),
      {if_given(from_files || section.find("wind_speed"), weather.wind_speed_ms),
       if_given(section.find("wind_from").has_value(), weather.wind_from_deg),
       if_given(weather.duration_s > 0, weather.duration_s),
       !weather.moisture.empty() || purpose != Purpose::run, weather.zones.has_value(), from_files});
}

}  // namespace

Section weather_section(const Section& top) {
  return top.section("weather", {"wind_speed", "wind_from", "wind_height", "moisture", "foliar_moisture",
                                 "duration", "scenarios", "zones"});
}

Weather read_weather(const Section& section, Purpose purpose, const WindSettings& wind, Progress& progress) {
  Weather weather;
  const bool stands_alone = purpose != Purpose::run || !section.find("scenarios");
  read_open_wind(section, stands_alone, wind, weather, progress);
  if (const auto moisture =
          find_or_require(section, "moisture", stands_alone && purpose >= Purpose::behavior,
                          "{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}")) {
    read_moisture(*moisture, weather);
  }
  if (const auto foliar = section.find("foliar_moisture"))
    weather.foliar_moisture = foliar->percentage(30, 300);
  if (const auto duration =
          find_or_require(section, "duration", stands_alone && purpose == Purpose::run, "10 h")) {
    weather.duration_s = duration->quantity(Dimension::time, "1 s", "366 d");
  }
  read_scenarios(section, purpose, wind, weather);
  return weather;
}

}  // namespace burnscape
