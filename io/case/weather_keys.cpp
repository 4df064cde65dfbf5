#include <regex>

#include <fmt/ranges.h>

#include "io/case/case_keys.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/scenario_file.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

bool is_streamed(const MoistureClass& kind, const Weather& weather) {
  return weather.stream && weather.stream->rows.front().moisture.*kind.member != inherited;
}

std::vector<std::string> streamed_moistures(const Weather& weather) {
  std::vector<std::string> names;
  for (const MoistureClass& kind : moisture_classes) {
    if (is_streamed(kind, weather)) names.emplace_back(kind.name);
  }
  return names;
}

/// With formulas, moisture is needed only if the landscape has other fuels too, which is checked later.
bool needs_moisture(const Case& settings) {
  return settings.fire.formulas.empty() && !settings.landscape.is_fbp &&
         streamed_moistures(settings.weather).size() < moisture_classes.size();
}

bool wind_is_from_files(const WindSettings& wind, const Weather& weather) {
  return wind.stations || wind.grids || (weather.stream && weather.stream->has_wind);
}

constexpr const char* overruled_by_stream = "does not act: weather.stream has that column";

void moisture_keys(KeyList& key, Weather& weather) {
  // A class that comes from the stream or from a raster keeps this 1, which the fingerprint holds.
  Moisture& moisture = weather.moisture.try_emplace(0, Moisture{1, 1, 1, 1, 1}).first->second;
  for (std::size_t index = 0; index < moisture_classes.size(); ++index) {
    const MoistureClass& kind = moisture_classes[index];
    std::optional<InputFile>& raster = weather.moisture_rasters[index];
    Binding binding = as::percentage(moisture.*kind.member, kind.lowest_pct, kind.highest_pct);
    binding.type = Binding::Type::any;
    binding.read = [&raster, read_number = binding.read](const Setting& setting) {
      if (!setting.is_section() && setting.text().find_first_not_of("0123456789.,+-% ") == std::string::npos)
        return read_number(setting);
      raster = setting.dataset();
    };
    if (raster) binding.value = *raster;
    key(kind.name, binding, "One class's moisture, as a number or as a raster.")
        .required_if(!is_streamed(kind, weather), kind.name[0] == 'd' ? "6" : "70")
        .object_if(is_streamed(kind, weather), Key::Response::warn, overruled_by_stream)
        .printed_if(!is_streamed(kind, weather));
  }
}

Binding bind_moisture(Weather& weather) {
  Binding file = as::file(weather.moisture_file);
  file.read = [&weather](const Setting& setting) {
    weather.moisture = read_moisture_file(weather.moisture_file.emplace(setting.file()));
  };
  return as::section([&weather](KeyList& key) { moisture_keys(key, weather); }, file);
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
    setting.reject(fmt::format("use {} C to {} C", coldest_c, hottest_c));
  return celsius;
}

void air_keys(KeyList& key, Case& settings) {
  AirState& air = settings.weather.air;
  const AirState streamed = settings.weather.stream ? settings.weather.stream->rows.front().air : AirState();
  const auto air_key = [&](const std::string& name, const Binding& binding, bool is_in_stream) {
    const bool heats_slopes = name == "temperature" && settings.wind.diurnal;
    const bool is_used =
        air != AirState() && (heats_slopes || words_in_formulas(settings.fire).contains(name));
    // In a case without formulas, `complete_weather` gives one warning for both keys.
    key(name, binding, "The air's " + name + ".")
        .acts_if(is_used || settings.fire.formulas.empty(),
                 name == "temperature" ? "with wind.diurnal, or in a formula that names it"
                                       : "in a formula that names it")
        .object_if(is_used && is_in_stream, Key::Response::warn, overruled_by_stream);
  };
  air_key("temperature",
          as::custom(air.temperature_c, read_temperature_c, as::Unit{1, " C"}, {"as in `30 C`"}),
          streamed.temperature_c.has_value());
  const auto read_humidity = [](const Setting& setting) { return 100 * setting.percentage(0, 100); };
  air_key("humidity", as::custom(air.humidity_pct, read_humidity, as::digits, {"0", "100 percent"}),
          streamed.humidity_pct.has_value());
}

double read_deviation(const Setting& setting) {
  if (!setting.text().ends_with('%') && setting.text() != "0")
    setting.reject("write a percentage of the weather's value, as in 20%");
  return setting.percentage(0, 50);
}

double read_turn_deg(const Setting& setting) {
  const bool is_number = std::isdigit(static_cast<unsigned char>(setting.text()[0])) != 0;
  const double degrees = is_number ? parse_direction(setting.text()).value_or(-1) : -1;
  if (degrees < 0 || degrees > 180) setting.reject("use 0 to 180 degrees");
  return degrees;
}

void spread_keys(KeyList& key, WeatherSpreads& spreads) {
  key("wind_speed", as::custom(spreads.speed, read_deviation, as::percent, {"0%", "50%"}),
      "The standard deviation of a log-normal factor on the wind's speed.");
  key("wind_from", as::custom(spreads.turn_deg, read_turn_deg, as::digits, {"0", "180 degrees"}),
      "The standard deviation of a normal turn of the wind.");
  key("moisture", as::custom(spreads.dead_moisture, read_deviation, as::percent, {"0%", "50%"}),
      "The standard deviation of a log-normal factor on the dead fuels' moisture.");
}

void ensemble_keys(KeyList& key, Ensemble& ensemble) {
  key("members", as::whole_number(ensemble.members, 2, 1000), "The number of members.")
      .required_if(true, "100");
  spread_keys(key, ensemble);
}

/// Lets the files that give the wind overrule the weather's own keys.
void settle_open_wind(const Setting& section, const WindSettings& wind, Weather& weather,
                      Observer& observer) {
  const bool has_height = section.find("wind_height").has_value();
  if (weather.stream && weather.stream->has_wind && weather.stream->wind_height_m) {
    if (has_height && std::fabs(weather.wind_height_m - *weather.stream->wind_height_m) > 0.1)
      observer.warn(section.where() + ".wind_height does not act: the stream states the height");
    weather.wind_height_m = *weather.stream->wind_height_m;
    if (!suits_wind_model(weather.wind_height_m, wind.model))
      throw FileError(weather.stream->file,
                      " has its wind at {:.10g} m; use one at 10 m, or wind.model: terrain",
                      weather.wind_height_m);
  } else if (weather.stream && weather.stream->has_wind && !has_height) {
    weather.wind_height_m = weather.stream->usual_wind_height_m.value_or(weather.wind_height_m);
  }
  if (wind_is_from_files(wind, weather) && (section.find("wind_speed") || section.find("wind_from"))) {
    const char* source = wind.stations ? "wind.stations" : "wind.grids";
    observer.warn(fmt::format("{}.wind_speed and wind_from do not act: {} sets the wind", section.where(),
                              wind.stations || wind.grids ? source : "weather.stream"));
    weather.wind_speed_ms = weather.wind_from_deg = 0;
  }
}

ScenarioDefaults scenario_defaults(const Setting& section, const Case& settings, Purpose purpose) {
  const Weather& weather = settings.weather;
  const bool from_files = wind_is_from_files(settings.wind, weather);
  // Only a run burns the scenarios, so other commands accept rows that leave values out.
  const auto if_given = [&](bool given, double value) {
    return given || purpose != Purpose::run ? std::optional(value) : std::nullopt;
  };
  return {if_given(from_files || section.find("wind_speed"), weather.wind_speed_ms),
          if_given(section.find("wind_from").has_value(), weather.wind_from_deg),
          if_given(weather.duration_s > 0, weather.duration_s),
          !weather.moisture.empty() || !needs_moisture(settings) || purpose != Purpose::run,
          weather.zones.has_value(),
          from_files,
          settings.landscape.is_fbp};
}

void require_time_and_temperature(const WindSettings& wind, const Weather& weather) {
  if (!weather.start_s &&
      (weather.scenarios.empty() ||
       !std::ranges::all_of(weather.scenarios, [](const Scenario& row) { return row.start_s.has_value(); })))
    throw InputError(wind.setting +
                     ".diurnal needs the date and time; add them, as in `weather.start: 2020-08-15 14:00`");
  if (!weather.air.temperature_c && !(weather.stream && weather.stream->rows.front().air.temperature_c))
    throw InputError(
        wind.setting +
        ".diurnal needs the air's temperature; add weather.temperature, or a column to weather.stream");
}

/// Gives each zone of Burn-P3's tables a scenario, which lasts as long as the longest fire.
void take_spread_days(const SpreadDays& days, const Setting& section, Weather& weather) {
  const std::set<int> zones = days.zones();
  if (zones.empty() == weather.zones.has_value())
    throw InputError(section.where() +
                     (weather.zones
                          ? ".zones needs a zone column in a table of history; add one"
                          : ".zones is missing, and history has a table with zones; name their raster"));
  weather.duration_s = days.most_days() * units::day;
  for (const int zone : zones) weather.scenarios.emplace_back(weather.own_scenario()).zone = zone;
}

void complete_weather(const Setting& section, KeyContext context) {
  auto [settings, purpose, observer] = context;
  Weather& weather = settings.weather;
  settle_open_wind(section, settings.wind, weather, observer);
  if (settings.history.is_on && purpose == Purpose::run) weather.duration_s = days_in_season * units::day;
  if (settings.fire.formulas.empty() &&
      (weather.air.humidity_pct || (weather.air.temperature_c && !settings.wind.diurnal)))
    observer.warn(
        section.where() +
        ".temperature and humidity act only in fire.formulas, and the temperature with wind.diurnal");
  if (weather.scenario_file)
    weather.scenarios = read_scenario_file(*weather.scenario_file,
                                           scenario_defaults(section, settings, purpose), weather.clock);
  place_scenarios(section, settings.wind, weather, observer);
  if (const auto& days = settings.history.days; days && purpose == Purpose::run)
    take_spread_days(*days, section, weather);
  if (settings.wind.diurnal) require_time_and_temperature(settings.wind, weather);
  complete_conditioning(section, weather, observer);
  if (weather.ensemble)
    weather.scenarios = draw_members(weather.own_scenario(), *weather.ensemble, settings.seed);
}

}  // namespace

void weather_keys(KeyList& key, KeyContext context) {
  using enum Key::Response;
  Case& settings = context.settings;
  Weather& weather = settings.weather;
  const bool is_run = context.purpose == Purpose::run;
  const bool burns = is_run || context.purpose == Purpose::behavior;
  const bool has_history = settings.has_courses();
  const bool is_fbp = settings.landscape.is_fbp;
  // In a run, scenarios or records may give what these keys leave out.
  const bool stands_alone = is_run ? !settings.given_keys.contains("weather.scenarios") && !has_history
                                   : context.purpose != Purpose::climate;
  const bool states_wind = !has_history || settings.given_keys.contains("weather.wind_speed");
  const bool has_own_wind = !wind_is_from_files(settings.wind, weather);
  const bool has_atm = settings.wind.grids && settings.wind.grids->index;
  key("wind_speed", as::quantity(weather.wind_speed_ms, as::km_per_hour, "0 km/h", "400 km/h"),
      "The speed of the open wind.")
      .required_if(stands_alone && has_own_wind, "30 km/h")
      .printed_if(has_own_wind && states_wind);
  key("wind_from", as::custom(weather.wind_from_deg, &Setting::direction_deg, as::digits, {"direction"}),
      "The direction from which the open wind blows.")
      .by_default("required, except in a calm")
      .required_if((stands_alone || has_history) && has_own_wind && weather.wind_speed_ms > 0, "270")
      .object_if(!states_wind, refuse,
                 "under history it needs weather.wind_speed; add that, or remove this key")
      .printed_if(has_own_wind && states_wind);
  key("wind_height", bind_wind_height(weather.wind_height_m, settings.wind.model),
      "The height of the open wind above the vegetation.")
      .by_default("20 ft, or under `fbp` 10 m")
      .object_if(has_atm, warn, "does not act: an .atm states its own height")
      .printed_if(!has_atm);
  const std::vector<std::string> streamed = streamed_moistures(weather);
  const bool is_overruled = streamed.size() == moisture_classes.size();
  key("moisture", bind_moisture(weather), "An `.fms` file, or the five keys below.")
      .required_if(stands_alone && burns && needs_moisture(settings),
                   "{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}")
      .object_if(weather.moisture_file && !streamed.empty(), is_overruled ? warn : note,
                 fmt::format("does not act on {}, which weather.stream gives", fmt::join(streamed, ", ")))
      .printed_if(weather.moisture_file || !weather.moisture.empty())
      .printed_on_one_line();
  // The resolved case always states the default, and reading it back should not warn.
  key("foliar_moisture", as::percentage(weather.foliar_moisture, 30, 300), "The moisture of tree foliage.")
      .acts_if(settings.fire.crown != CrownMethod::none || !burns || weather.foliar_moisture == 1 || is_fbp,
               "on crown fire, which needs the canopy layers and a fire.crown other than none")
      .printed_if(!is_fbp || settings.given_keys.contains("weather.foliar_moisture"));
  key("duration", as::quantity(weather.duration_s, as::minutes, "1 s", "366 d"), "How long each fire burns.")
      .required_if(stands_alone && is_run && !settings.given_keys.contains("weather.end"), "10 h")
      .printed_if(weather.duration_s > 0 && !has_history);
  key("scenarios", as::file(weather.scenario_file), "A CSV of weighted [scenarios](#scenarios).");
  key("zones", as::dataset(weather.zones),
      "A raster that gives each place its own scenarios, or its own `history`.")
      .object_if(!weather.scenario_file && !has_history, refuse,
                 "it chooses among the rows of weather.scenarios or the records of history, so add one of "
                 "those or remove this key");
  timeline_keys(key, context);
  air_keys(key, settings);
  conditioning_keys(key, context);
  key("ensemble", as::section([&weather](KeyList& own) { ensemble_keys(own, as::filled(weather.ensemble)); }),
      "Burns [an ensemble](forecast.md#ensembles) of one incident, whose members perturb the weather.")
      .object_if(weather.scenario_file.has_value(), refuse,
                 "keep only one of weather.ensemble and weather.scenarios")
      .printed_if(weather.ensemble.has_value());
  key("vary", as::section([&weather](KeyList& own) { spread_keys(own, as::filled(weather.vary)); }),
      "Draws [a weather for each fire](hazard.md#a-weather-for-each-fire), round that of its scenario.")
      .object_if(weather.ensemble.has_value(), refuse, "keep only one of weather.ensemble and weather.vary")
      .allowed_if(settings.fire.method != FireMethod::automaton,
                  "under fire.method: travel-time or level-set")
      .printed_if(weather.vary.has_value());
  fire_code_keys(key, context);
  refuse_under_fbp(key, settings, {"moisture", "conditioning", "station_elevation"});
  for (Key& own : key)
    own.object_if(is_run && settings.history.days && is_among(own.name, {"wind_speed", "wind_from", "codes"}),
                  refuse, "history.days gives each day's wind and codes; remove this key");
  for (Key& own : key)
    own.object_if(is_run && has_history &&
                      is_among(own.name, {"duration", "scenarios", "stream", "start", "end", "burn_period",
                                          "conditioning", "ensemble"}),
                  refuse, "under history the record gives each fire's days and weather; remove this key");
  key.after_reading = [context](const Setting& section) { complete_weather(section, context); };
}

}  // namespace burnscape
