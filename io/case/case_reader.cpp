#include "io/case/case_reader.hpp"

#include <cmath>

#include "io/case/case_document.hpp"
#include "io/case/choices.hpp"
#include "io/case/landscape_section.hpp"
#include "io/case/wind_section.hpp"
#include "io/text/moisture_file.hpp"
#include "io/text/text_file.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t largest_side = 1'000'000'000;

Section top_section(const CaseText& source) {
  return load_case_document(source.path, source.text, source.overrides)
      .section({"landscape", "north", "seed", "weather", "wind", "ignitions", "fire", "output"});
}

Section weather_section(const Section& top) {
  return top.section("weather",
                     {"wind_speed", "wind_from", "wind_height", "moisture", "foliar_moisture", "duration"});
}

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

void read_open_wind(const Section& section, const WindSettings& wind, Weather& weather, Progress& progress) {
  const bool from_files = wind.stations || wind.grids;
  if (const auto speed = find_or_require(section, "wind_speed", !from_files, "30 km/h")) {
    weather.wind_speed_ms = speed->quantity(Dimension::speed, "0 km/h", "400 km/h");
  }
  if (const auto from =
          find_or_require(section, "wind_from", !from_files && weather.wind_speed_ms > 0, "270")) {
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

Weather read_weather(const Section& section, Purpose purpose, const WindSettings& wind, Progress& progress) {
  Weather weather;
  read_open_wind(section, wind, weather, progress);
  if (const auto moisture =
          find_or_require(section, "moisture", purpose >= Purpose::behavior,
                          "{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}")) {
    read_moisture(*moisture, weather);
  }
  if (const auto foliar = section.find("foliar_moisture"))
    weather.foliar_moisture = foliar->percentage(30, 300);
  if (const auto duration = find_or_require(section, "duration", purpose == Purpose::run, "10 h")) {
    weather.duration_s = duration->quantity(Dimension::time, "1 s", "366 d");
  }
  return weather;
}

IgnitionGrid read_ignition_grid(const Setting& setting) {
  std::string text = lower_case(setting.text());
  for (const std::string_view times : {"×", "*", "by"}) {
    if (const std::size_t at = text.find(times); at != std::string::npos) text.replace(at, times.size(), "x");
  }
  const std::size_t cross = text.find('x');
  const auto side = [&](const std::string& digits) {
    const double count = parse_number(digits).value_or(0);
    if (cross == std::string::npos || count < 1 || count > largest_side || count != std::floor(count)) {
      setting.reject("write columns x rows, as in 91x88");
    }
    return static_cast<int>(count);
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

IgnitionSettings read_ignitions(const Section& top, Purpose purpose) {
  const Section section = top.section("ignitions", {"every", "grid", "file", "together"});
  IgnitionSettings ignitions{{}, section.where()};
  const auto choose = [&](const Setting& setting, auto pattern) {
    if (ignitions.pattern.index() != 0) setting.reject("keep only one of every, grid and file");
    ignitions = {pattern, setting.where()};
  };
  const std::optional<Setting> together = section.find("together");
  if (const auto every = section.find("every")) {
    choose(*every, IgnitionsEvery{static_cast<int>(every->whole_number(1, largest_side))});
  }
  if (const auto grid = section.find("grid")) choose(*grid, read_ignition_grid(*grid));
  if (const auto file = section.find("file")) {
    choose(*file, IgnitionFile{file->file(), together && together->flag()});
  } else if (together && together->flag()) {
    together->reject("it joins the features of ignitions.file, so name one or remove this key");
  }
  if (purpose == Purpose::run && ignitions.pattern.index() == 0) {
    refuse(section.where(), " is missing; add one of every, grid and file, as in `ignitions: {every: 5}`");
  }
  return ignitions;
}

AutomatonSettings read_automaton(const Setting& setting) {
  const Section section = setting.section({"mapping", "neighbors", "jitter", "cluster", "step"});
  AutomatonSettings automaton;
  read_choice(section, "mapping", automaton.mapping);
  if (const auto neighbours = section.find("neighbors"))
    automaton.neighbours = neighbours->choice<int>({{"8", 8}, {"24", 24}});
  if (const auto jitter = section.find("jitter")) automaton.jitter = jitter->number(0, 0.5);
  if (const auto cluster = section.find("cluster"))
    automaton.cluster = static_cast<int>(cluster->whole_number(1, 4096));
  if (const auto step = section.find("step")) automaton.step = step->number(0.01, 1);
  return automaton;
}

FireSettings read_fire(const Section& top, Progress& progress) {
  const Section section = top.section("fire", {"method", "automaton", "conventions", "crown"});
  FireSettings fire;
  fire.setting = section.where();
  read_choice(section, "method", fire.method);
  if (const auto automaton = section.find("automaton")) {
    fire.automaton = read_automaton(*automaton);
    if (fire.method != FireMethod::automaton)
      progress.warn(automaton->where() + " acts only under fire.method: automaton");
  }
  read_choice(section, "conventions", fire.conventions);
  read_choice(section, "crown", fire.crown);
  return fire;
}

OutputSettings read_output(const Section& top) {
  const Section section = top.section("output", {"arrival_time"});
  const std::optional<Setting> arrival_time = section.find("arrival_time");
  return {arrival_time && arrival_time->flag(), section.where()};
}

}  // namespace

std::string read_case_text(const std::string& path) { return read_text({path, ""}, std::size_t{1} << 20); }

Purpose purpose_of(const CaseText& source) {
  const Section top = top_section(source);
  const Section weather = weather_section(top);
  if (top.find("ignitions") || weather.find("duration")) return Purpose::run;
  return weather.find("moisture") ? Purpose::behavior : Purpose::wind;
}

Case read_case(const CaseText& source, Purpose purpose, Progress& progress) {
  const Section top = top_section(source);
  Case settings;
  settings.landscape = read_landscape_section(top.require("landscape", "ridge.lcp"));
  read_choice(top, "north", settings.north);
  if (const auto seed = top.find("seed")) settings.seed = seed->whole_number(0, (std::int64_t{1} << 53) - 1);
  settings.wind = read_wind_section(top, progress);
  settings.weather = read_weather(weather_section(top), purpose, settings.wind, progress);
  settings.ignitions = read_ignitions(top, purpose);
  settings.fire = read_fire(top, progress);
  settings.output = read_output(top);
  return settings;
}

}  // namespace burnscape
