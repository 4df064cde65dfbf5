#include "io/case/weather_section.hpp"

#include <regex>
#include "io/case/timeline_keys.hpp"
#include "io/case/wind_section.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/scenario_file.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

std::optional<Setting> find_or_require(const Section& section, const std::string& key, bool needed,
                                       std::string_view example) {
  return needed ? section.require(key, example) : section.find(key);
}

bool is_streamed(const MoistureClass& kind, const Weather& weather) {
  return weather.stream && weather.stream->rows.front().moisture.*kind.member != inherited;
}

bool streams_all_moistures(const Weather& weather) {
  return std::ranges::all_of(moisture_classes,
                             [&](const MoistureClass& kind) { return is_streamed(kind, weather); });
}

void read_moisture(const Setting& setting, Weather& weather, Observer& observer) {
  if (!setting.is_section()) {
    weather.moisture_file = setting.file();
    weather.moisture = read_moisture_file(*weather.moisture_file);
    return;
  }
  std::vector<std::string> keys;
  keys.reserve(moisture_classes.size());
  for (const MoistureClass& kind : moisture_classes) keys.emplace_back(kind.name);
  const Section section = setting.section(keys);
  for (std::size_t index = 0; index < moisture_classes.size(); ++index) {
    const MoistureClass& kind = moisture_classes[index];
    // The stream's value, or the raster's, takes the place of this one.
    double& fraction = weather.moisture[0].*kind.member = 1;
    const std::optional<Setting> given =
        find_or_require(section, kind.name, !is_streamed(kind, weather), kind.name[0] == 'd' ? "6" : "70");
    if (!given) continue;
    if (!given->is_section() && given->text().find_first_not_of("0123456789.,+-% ") == std::string::npos) {
      fraction = given->percentage(kind.lowest_pct, kind.highest_pct);
    } else {
      weather.moisture_rasters[index] = given->dataset();
    }
    if (is_streamed(kind, weather))
      observer.warn(given->where() + " does not act: weather.stream has that column");
  }
}

double read_temperature_c(const Setting& setting) {
  static const std::regex form("([-+0-9.,]+) *(?:°|deg *)?([cf])");
  const std::string text = lower_case(setting.text().substr(0, 40));
  std::smatch parts;
  const std::optional<double> degrees =
      std::regex_match(text, parts, form) ? parse_number(parts[1].str()) : std::nullopt;
  if (!degrees) setting.reject("write a number and C or F, as in 30 C");
  const double celsius = parts[2] == "c" ? *degrees : celsius_of(*degrees);
  if (celsius < coldest_c || celsius > hottest_c)
    setting.reject(concat("use ", coldest_c, " C to ", hottest_c, " C"));
  return celsius;
}

bool wind_is_from_files(const WindSettings& wind, const Weather& weather) {
  return wind.stations || wind.grids || (weather.stream && weather.stream->has_wind);
}

void read_open_wind(const Section& section, bool needed, const WindSettings& wind, Weather& weather,
                    Observer& observer) {
  const bool from_files = wind_is_from_files(wind, weather);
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
      observer.warn(height->where() + " does not act: an .atm states its own height");
  }
  if (weather.stream && weather.stream->has_wind && weather.stream->wind_height_m) {
    if (section.find("wind_height") &&
        std::fabs(weather.wind_height_m - *weather.stream->wind_height_m) > 0.1)
      observer.warn(section.where() + ".wind_height does not act: the stream states the height");
    weather.wind_height_m = *weather.stream->wind_height_m;
    if (!suits_wind_model(weather.wind_height_m, wind.model))
      refuse_file(weather.stream->file, " has its wind at ", weather.wind_height_m,
                  " m; use one at 10 m, or wind.model: terrain");
  } else if (weather.stream && weather.stream->has_wind && !section.find("wind_height")) {
    weather.wind_height_m = weather.stream->usual_wind_height_m.value_or(weather.wind_height_m);
  }
  if (from_files && (section.find("wind_speed") || section.find("wind_from"))) {
    const char* source = wind.stations ? "wind.stations" : "wind.grids";
    observer.warn(concat(section.where(), ".wind_speed and wind_from do not act: ",
                         wind.stations || wind.grids ? source : "weather.stream", " sets the wind"));
    weather.wind_speed_ms = weather.wind_from_deg = 0;
  }
}

void read_scenarios(const Section& section, Purpose purpose, bool needs_moisture, const WindSettings& wind,
                    Weather& weather) {
  const std::optional<Setting> file = section.find("scenarios");
  if (const auto zones = section.find("zones")) {
    if (!file)
      zones->reject(
          "it chooses among the rows of weather.scenarios, so name a file of those or remove this key");
    weather.zones = zones->dataset();
  }
  if (!file) return;
  const bool from_files = wind_is_from_files(wind, weather);
  // Only a run needs whole rows.
  const auto if_given = [&](bool given, double value) {
    return given || purpose != Purpose::run ? std::optional(value) : std::nullopt;
  };
  weather.scenarios =
      read_scenario_file(weather.scenario_file.emplace(file->file()),
                         {if_given(from_files || section.find("wind_speed"), weather.wind_speed_ms),
                          if_given(section.find("wind_from").has_value(), weather.wind_from_deg),
                          if_given(weather.duration_s > 0, weather.duration_s),
                          !weather.moisture.empty() || !needs_moisture || purpose != Purpose::run,
                          weather.zones.has_value(), from_files},
                         weather.clock);
}

}  // namespace

Section weather_section(const Section& top) {
  return top.section("weather", {"wind_speed", "wind_from", "wind_height", "moisture", "foliar_moisture",
                                 "duration", "scenarios", "zones", "stream", "start", "utc_offset",
                                 "burn_period", "temperature", "humidity", "ensemble"});
}

Weather read_weather(const Section& section, Purpose purpose, const Case& settings, Observer& observer) {
  const WindSettings& wind = settings.wind;
  Weather weather;
  read_timeline(section, settings, weather, observer);
  // With formulas, only the landscape can tell.
  const bool needs_moisture = settings.fire.formulas.empty() && !streams_all_moistures(weather);
  const bool stands_alone = purpose != Purpose::run || !section.find("scenarios");
  read_open_wind(section, stands_alone, wind, weather, observer);
  if (const auto moisture =
          find_or_require(section, "moisture", stands_alone && needs_moisture && purpose >= Purpose::behavior,
                          "{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}")) {
    read_moisture(*moisture, weather, observer);
  }
  if (const auto foliar = section.find("foliar_moisture"))
    weather.foliar_moisture = foliar->percentage(30, 300);
  if (const auto duration =
          find_or_require(section, "duration", stands_alone && purpose == Purpose::run, "10 h")) {
    weather.duration_s = duration->quantity(Dimension::time, "1 s", "366 d");
  }
  if (const auto temperature = section.find("temperature"))
    weather.air.temperature_c = read_temperature_c(*temperature);
  if (const auto humidity = section.find("humidity"))
    weather.air.humidity_pct = 100 * humidity->percentage(0, 100);
  if (settings.fire.formulas.empty() && weather.air != AirState{})
    observer.warn(section.where() + ".temperature and humidity act only in fire.formulas");
  read_scenarios(section, purpose, needs_moisture, wind, weather);
  place_scenarios(section, wind, weather, observer);
  if (const auto ensemble = section.find("ensemble")) {
    if (weather.scenario_file) ensemble->reject("keep only one of weather.ensemble and weather.scenarios");
    weather.scenarios = draw_members(weather.own_scenario(),
                                     weather.ensemble.emplace(read_ensemble(*ensemble)), settings.seed);
  }
  return weather;
}

}  // namespace burnscape
