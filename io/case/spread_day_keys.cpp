#include "io/case/case_keys.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/spread_day_tables.hpp"

namespace burnscape {
namespace {

Frequency read_frequency(const Setting& value, FrequencyKind kind, SpreadDays& days) {
  if (kind == FrequencyKind::seasons) return {{.season = season_numbered(value.text(), days)}, 0, 1};
  if (kind == FrequencyKind::spread_days)
    return {{}, static_cast<double>(value.whole_number(1, max_spread_days)), 1};
  return {{}, value.quantity(Dimension::time, "0 h", "24 h") / units::hour, 1};
}

/// Binds a distribution: one value, a weight for each of several, or a CSV file.
Binding bind_frequencies(SpreadDays& days, FrequencyTable& table, FrequencyKind kind) {
  Binding binding{.type = Binding::Type::any, .range = {"value, weights or file"}};
  binding.read = [&days, &table, kind](const Setting& setting) {
    if (setting.is_section()) {
      for (const auto& [value, weight] : setting.pairs("{1: 40, 2: 25}"))
        table.rows.emplace_back(read_frequency(value, kind, days)).weight = weight.number(0, 1e15);
      if (table.rows.empty()) setting.reject("give some values and their weights");
    } else if (is_among(extension_of({setting.text()}), {".csv", ".tsv", ".txt"})) {
      table.rows = read_frequencies(table.file.emplace(setting.file()), kind, days);
    } else {
      table.rows = {read_frequency(setting, kind, days)};
    }
  };
  if (table.file) binding.value = *table.file;
  if (table.file || table.rows.empty()) return binding;
  binding.declare = [&days, &table, kind](KeyList& key) {
    std::map<std::string, double> weights;
    for (const Frequency& row : table.rows)
      weights[row.season ? days.season_names[*row.season]
                         : as::digits(row.value) + (kind == FrequencyKind::burn_hours ? " h" : "")] +=
          row.weight;
    for (const auto& [value, weight] : weights) key(value, {.value = as::digits(weight)});
  };
  return binding;
}

}  // namespace

void spread_day_keys(KeyList& key, KeyContext context) {
  Case& settings = context.settings;
  const bool has_days = settings.given_keys.contains("history.days");
  for (Key& of_records : key) {
    if (has_days)
      of_records
          .object_if(true, Key::Response::refuse,
                     "it is for records of weather and fires, and history.days takes their place")
          .printed_if(false);
  }
  SpreadDays& days = has_days ? as::filled(settings.history.days) : key.spare<SpreadDays>();
  Binding file = as::file(days.file);
  file.read = [&days](const Setting& setting) {
    days.file = setting.file();
    read_weather_days(days);
  };
  key("days", file,
      "In place of the keys above, [a list of daily fire weather](canada.md#seasons), as Burn-P3 has.")
      .allowed_if(settings.landscape.is_fbp, "under landscape.fuel_system: fbp")
      .printed_if(has_days);
  const auto table_key = [&](const char* name, FrequencyTable& table, FrequencyKind kind,
                             const char* description) -> Key& {
    return key(name, bind_frequencies(days, table, kind), description)
        .allowed_if(has_days, "with history.days")
        .printed_on_one_line();
  };
  table_key("spread_days", days.spread_days, FrequencyKind::spread_days,
            "The number of days on which a fire spreads.")
      .required_if(has_days, "{1: 40, 2: 25, 3: 20, 5: 15}");
  table_key("burn_hours", days.burn_hours, FrequencyKind::burn_hours, "How long it spreads on each.")
      .required_if(has_days, "4 h");
  table_key("seasons", days.seasons, FrequencyKind::seasons,
            "How likely a fire is to start in each season, such as spring.")
      .by_default("by their rows in `days`");
  key("in_sequence", as::flag(days.in_sequence), "A fire takes consecutive rows of `days`.")
      .allowed_if(has_days, "with history.days")
      .printed_if(days.in_sequence);
}

}  // namespace burnscape
