#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/input_file.hpp"
#include "base/units.hpp"
#include "model/fuel_models.hpp"
#include "model/spread_days.hpp"

/// The settings under which seasons are drawn from a weather record and a fire record.
namespace burnscape {

/// A DangerClass says how fires burn on the days whose index reaches a percentile of the record.
struct DangerClass {
  double percentile = 0;
  double burn_s = 0;
  std::optional<InputFile> moisture_file;
  MoistureTable moisture;  ///< Empty if the record's own moistures hold.
  std::optional<double> spot_probability;
};

/// RecordSettings name one zone's records, and say how to read them. Only one of `weather`, `index` and
/// `frisk` is set.
struct RecordSettings {
  std::optional<InputFile> weather;
  std::optional<InputFile> index;
  std::string index_column;  ///< Empty for the one column of ERC.
  std::optional<InputFile> frisk;
  std::optional<int> frisk_first_year;
  std::optional<double> latitude_deg;
  int climate_class = 2;
  std::optional<int> green_up;  ///< This and `frost_watch` are days of the season, from 0.
  std::optional<int> frost_watch;
  bool has_annual_herbs = false;
  std::optional<InputFile> winds;
  std::optional<InputFile> fires;
  double large_fire_m2 = 100 * units::acre;
  std::vector<DangerClass> classes{{80, units::hour}, {90, 3 * units::hour}, {97, 5 * units::hour}};
  std::string setting;

  [[nodiscard]] bool has_index() const { return weather || index || frisk; }
  /// Returns the file from which the index comes. There must be one.
  [[nodiscard]] const InputFile& index_file() const {
    if (weather) return *weather;
    if (index) return *index;
    if (frisk) return *frisk;
    throw std::logic_error("the record has no index");
  }
};

/// History is the case's `history` section.
struct History {
  bool is_on = false;              ///< Seasons are drawn from records of weather and fires.
  std::optional<SpreadDays> days;  ///< Or else, each fire draws its days from Burn-P3's tables.
  RecordSettings common;           ///< The zones that have no entry of their own share these records.
  std::map<int, RecordSettings> zones;

  /// Returns the highest probability of an ember that any class states.
  [[nodiscard]] double spot_probability() const {
    double highest = 0;
    const auto include = [&](const RecordSettings& record) {
      for (const DangerClass& one : record.classes)
        highest = std::max(highest, one.spot_probability.value_or(0));
    };
    include(common);
    for (const auto& [zone, record] : zones) include(record);
    return highest;
  }
};

/// Containment says what ends a fire under `history`. A quiet day is one whose index reaches no class.
struct Containment {
  double probability = 0.1;  ///< The chance that a quiet day ends the fire.
  int quiet_days = 7;        ///< So many quiet days in a row end it.
  double after_spread = 0;   ///< The chance that a day of spread is the fire's last.
  double size_limit_m2 = 200'000 * units::hectare;
};

}  // namespace burnscape
