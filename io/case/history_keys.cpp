#include "io/case/case_keys.hpp"
#include "io/weather/moisture_file.hpp"
#include "model/zone_record.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_classes = 20;
constexpr std::size_t max_zones = 2000;
constexpr as::Unit in_hours{units::hour, " h", Dimension::time};
constexpr std::array index_keys{"weather", "index", "frisk"};

Binding bind_season_day(std::optional<int>& member) {
  const auto read = [](const Setting& setting) {
    // A year before a month's number fixes their order, and one after a month's name suits it.
    std::string text = setting.text();
    const bool has_name =
        std::ranges::any_of(text, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    std::ranges::replace(text, '/', '-');
    const std::optional<Timestamp> time = parse_timestamp(has_name ? text + " 2000" : "2000-" + text);
    if (!time) setting.reject("write the month and then the day, as in 05-15");
    return season_day_of(date_at(time->wall_s));
  };
  return as::custom(member, read, [](int day) { return format_date(day).substr(5); }, {"as in `05-15`"});
}

Binding bind_class_moisture(DangerClass& own) {
  Binding file = as::file(own.moisture_file);
  file.read = [&own](const Setting& setting) {
    own.moisture = read_moisture_file(own.moisture_file.emplace(setting.file()));
  };
  const auto declare = [&own](KeyList& key) {
    for (const MoistureClass& kind : moisture_classes)
      key(kind.name, as::percentage(own.moisture[0].*kind.member, kind.lowest_pct, kind.highest_pct),
          "That class's moisture.")
          .required_if(true, kind.name[0] == 'd' ? "6" : "70");
  };
  return as::section(declare, file);
}

void class_keys(KeyList& key, DangerClass& own) {
  key("percentile", as::number(own.percentile, 0, 100),
      "The percentile of the record's index at which the class begins.")
      .required_if(true, "90");
  key("burn", as::quantity(own.burn_s, in_hours, "1 min", "24 h"), "How long fires spread on such a day.")
      .required_if(true, "3 h");
  key("moisture", bind_class_moisture(own), "An `.fms` file, or five keys as in `weather.moisture`.")
      .by_default("the record's, or else `weather.moisture`")
      .printed_if(!own.moisture.empty());
  key("spotting", as::number(own.spot_probability, 0, 1), "A torching cell's chance of an ember.")
      .by_default("that of `fire.spotting`");
}

Binding bind_classes(std::vector<DangerClass>& classes) {
  Binding binding = as::list_of(classes, class_keys, max_classes,
                                "[{percentile: 80, burn: 1 h}, {percentile: 90, burn: 3 h}]");
  binding.read = [&classes, read_items = binding.read](const Setting& list) {
    read_items(list);
    std::ranges::sort(classes, {}, &DangerClass::percentile);
    if (std::ranges::adjacent_find(classes, {}, &DangerClass::percentile) != classes.end())
      list.reject("two classes have the same percentile; keep one");
  };
  return binding;
}

/// Binds a file that may have one further key beside it, as in {file: erc.csv, column: ERC_Y}.
Binding bind_file_with(std::optional<InputFile>& member, bool has_more, const Declarer& more) {
  Binding shorthand = as::file(member);
  if (has_more) shorthand.value = {};
  const auto declare = [&member, more](KeyList& key) {
    key("file", as::file(member), "The file.").required_if(true, "record.csv");
    more(key);
  };
  return as::section(declare, shorthand);
}

void choose_index(const Setting& section, RecordSettings& record) {
  record.setting = section.where();
  for (bool is_chosen = false; const char* name : index_keys) {
    if (!section.find(name)) continue;
    if (std::exchange(is_chosen, true)) section[name].reject("keep only one of weather, index and frisk");
    // A zone's own index replaces that of the other zones, but may be read from the same column.
    record.weather = record.index = record.frisk = std::nullopt;
  }
}

void record_keys(KeyList& key, RecordSettings& record, bool has_weather) {
  key.before_reading = [&record](const Setting& section) { choose_index(section, record); };
  key("weather", as::file(record.weather),
      "A station's [hourly or daily weather](seasons.md#the-weather-record), from which ERC is worked out.");
  const auto column_key = [&record](KeyList& own) {
    own("column", as::custom(record.index_column, &Setting::text, as::unless_empty, {"name"}),
        "The column of the index.")
        .by_default("the one of ERC");
  };
  key("index", bind_file_with(record.index, !record.index_column.empty(), column_key),
      "A CSV with a daily index, in place of `weather`.")
      .printed_if(record.index.has_value())
      .printed_on_one_line();
  const auto year_key = [&record](KeyList& own) {
    own("first_year", as::whole_number(record.frisk_first_year, first_record_year, last_record_year),
        "The year of its first column, if it does not say.");
  };
  key("frisk", bind_file_with(record.frisk, record.frisk_first_year.has_value(), year_key),
      "FireFamilyPlus's file for FSim, in place of `weather`.")
      .printed_if(record.frisk.has_value())
      .printed_on_one_line();
  const auto danger_key = [&](const char* name, const Binding& binding, const char* description) -> Key& {
    return key(name, binding, description)
        .acts_if(has_weather, "with history.weather")
        .printed_if(has_weather);
  };
  danger_key("latitude", as::number(record.latitude_deg, -90, 90), "The station's latitude.")
      .by_default("the landscape's, or the zone's");
  danger_key("climate_class", as::whole_number(record.climate_class, 1, 4),
             "NFDRS's class, from arid to wet.")
      .by_default("`2`");
  danger_key("green_up", bind_season_day(record.green_up), "The day on which plants begin to grow.")
      .by_default("`05-15`, or in the south `11-15`");
  danger_key("frost_watch", bind_season_day(record.frost_watch), "The day from which frost kills them.")
      .by_default("`09-15`, or in the south `03-15`");
  danger_key("herbs", as::choice(record.has_annual_herbs, {{"perennial", false}, {"annual", true}}),
             "The kind of herbs.")
      .by_default("`perennial`");
  key("winds", as::file(record.winds), "[A table of winds](seasons.md#winds).")
      .by_default("the record's own");
  key("fires", as::file(record.fires),
      "A CSV with [the date and size of past fires](seasons.md#the-fire-record). A run needs it.");
  key("large_fire", as::quantity(record.large_fire_m2, as::hectares, "0 ha", "1000000 ha"),
      "Smaller past fires are left out.")
      .by_default("100 acres");
  key("classes", bind_classes(record.classes), "The days on which fires spread, and for how long.")
      .by_default("1, 3 and 5 h from the percentiles 80, 90 and 97");
}

Binding bind_zones(History& history) {
  const auto bind = [](RecordSettings& record) {
    return as::section([&record](KeyList& key) { record_keys(key, record, record.weather.has_value()); });
  };
  const auto read = [&history, bind](const Setting& key, const Setting& body) {
    const auto [entry, is_new] =
        history.zones.emplace(key.whole_number(-2'000'000'000, 2'000'000'000), history.common);
    if (!is_new) key.reject("that zone is given twice; keep one");
    if (history.zones.size() > max_zones) key.reject("the limit is " + counted(max_zones, "zone"));
    GivenKeys given;
    read_value(bind(entry->second), body, given);
    if (!entry->second.has_index())
      body.reject("this zone has no weather record; add weather, index or frisk");
    for (const Key& own : KeyList(bind(entry->second))) {
      if (!own.objections.empty() && body.find(own.name))
        body[own.name].reject("it " + own.objections.front().second);
    }
  };
  const auto list = [&history, bind](KeyList& key) {
    for (auto& [zone, record] : history.zones) key(std::to_string(zone), bind(record)).printed_on_one_line();
  };
  return as::entries("{12: {weather: a.fw21, fires: a.csv}}", {Binding::Type::any}, read, list);
}

void complete_history(const Setting& section, KeyContext context) {
  History& history = context.settings.history;
  history.is_on = section.is_section() && !history.days;
  if (!section.is_section() && context.purpose != Purpose::climate) return;
  if (history.is_on && context.settings.landscape.is_fbp)
    throw InputError(section.where() +
                     " has records whose index and classes belong to Rothermel's model; under fuel_system: "
                     "fbp, use history.days");
  if (!history.days && !history.common.has_index() && history.zones.empty())
    throw InputError(section.where() +
                     " has no weather record; add one of weather, index and frisk, as in `history: {weather: "
                     "station.fw21}`");
  if (context.purpose != Purpose::run) return;
  const Case& settings = context.settings;
  const char* obstacle = settings.fire.method != FireMethod::travel_time ? "fire.method: travel-time"
                         : settings.wind.diurnal                         ? "a wind without wind.diurnal"
                         : settings.wind.stations || settings.wind.grids
                             ? "its own winds, and not wind.stations or wind.grids"
                             : nullptr;
  if (obstacle != nullptr) throw InputError(section.where() + " needs " + obstacle);
}

}  // namespace

void history_keys(KeyList& key, KeyContext context) {
  History& history = context.settings.history;
  const auto has_weather = [](const auto& entry) { return entry.second.weather.has_value(); };
  record_keys(key, history.common, history.common.weather || std::ranges::any_of(history.zones, has_weather));
  key("zones", bind_zones(history),
      "Any of the keys above, for [one zone](seasons.md#zones) of `weather.zones`.")
      .allowed_if(
          context.purpose == Purpose::climate || context.settings.given_keys.contains("weather.zones"),
          "with weather.zones");
  spread_day_keys(key, context);
  key.after_reading = [context](const Setting& section) { complete_history(section, context); };
}

void containment_keys(KeyList& key, Containment& containment) {
  key("probability", as::number(containment.probability, 0, 1),
      "The chance that a day without spread ends a fire.");
  key("quiet_days", as::whole_number(containment.quiet_days, 1, days_in_season),
      "So many such days in a row end it.");
  key("after_spread", as::number(containment.after_spread, 0, 1),
      "The chance that a day of spread is a fire's last, once it is large.");
  key("size_limit", as::quantity(containment.size_limit_m2, as::hectares, "1 ha", "1000000000 ha"),
      "A fire stops at this size.");
}

}  // namespace burnscape
