#include <fmt/ranges.h>

#include "io/case/bindings.hpp"
#include "io/case/run_entries.hpp"
#include "io/weather/conditioning_spells.hpp"
#include "io/weather/stream_file.hpp"

namespace burnscape {
namespace {

/// A WeatherImporter copies the weather of a run file into a draft case.
struct WeatherImporter {
  RunEntries& entries;
  CaseDraft& draft;
  const InputFile& file = entries.file();

  void carry_steady_weather() const {
    constexpr std::array<std::pair<double, const char*>, 4> speed_units{
        {{1, "mph"}, {1, "km/h"}, {1, "m/s"}, {units::foot_per_minute, "m/s"}}};
    const auto [factor, unit] =
        speed_units[static_cast<std::size_t>(entries.number({"windspeedunits"}, 0, 3).value_or(0))];
    if (const auto speed = entries.number({"windspeed"}, 0, 20000))
      draft.set("weather.wind_speed", as::digits(factor * *speed) + " " + unit, "at 20 ft");
    if (const auto from = entries.number(
            {"winddirection"}, 0, 360,
            "a wind needs a direction from 0 to 360; none blows uphill or downhill everywhere"))
      draft.set("weather.wind_from", as::digits(*from));
    draft.set_file("weather.moisture", entries.path({"fmsfile", "fuelmoisturesfile", "fuelmoisturefile"}));
    if (entries.take({"fuelmoisturesdata"}) != nullptr)
      draft.set_file("weather.moisture", file.path, "its FUEL_MOISTURES_DATA");
    if (const auto foliar = entries.number({"foliarmoisturecontent"}, 30, 300))
      draft.set("weather.foliar_moisture", as::digits(*foliar));
    if (const auto minutes = entries.number({"duration", "mttsimtime"}, 1, 366 * 1440,
                                            "a fire needs a duration, of up to 366 days"))
      draft.set("weather.duration", as::digits(*minutes) + " min");
  }

  /// Returns the file that holds the rows of hourly weather, or "".
  [[nodiscard]] std::string take_raws() const {
    if (!entries.has("raws")) return entries.path({"rawsfile"});
    for (const char* key : {"raws", "rawsunits", "rawselevation"}) entries.take({key});
    return file.path;
  }

  static Observations rows_of(const std::string& path) {
    Observer quiet;
    Observations read = read_observations({path}, {}, quiet);
    if (read.rows.empty()) throw FileError({path}, " has no rows of weather; add one for each hour");
    return read;
  }

  void set_conditioning(const Observations& rows, const std::string& value,
                        const std::string& comment) const {
    if (rows.stream.elevation_m) return draft.set("weather.conditioning", value, comment);
    entries.leave(entries.take({"raws", "rawsfile"}), "without RAWS_ELEVATION it cannot condition the fuels");
  }

  /// FlamMap, MTT and Randig state one wind, and use a stream only to condition the fuels.
  void carry_held_conditioning() const {
    const std::string stream = entries.has("conditioningperiodend") ? take_raws() : "";
    if (stream.empty()) return;
    const Observations rows = rows_of(stream);
    const double first_s = rows.rows.front().time.wall_s;
    const std::optional<double> start_s = entries.timestamp("conditioningperiodstart", first_s);
    const std::optional<double> end_s = entries.timestamp("conditioningperiodend", first_s);
    if (!end_s) return;
    set_conditioning(
        rows,
        fmt::format("{{stream: {}, {}end: {}}}", CaseDraft::quoted_path(stream),
                    start_s && *start_s > first_s ? "start: " + format_timestamp(*start_s) + ", " : "",
                    format_timestamp(*end_s)),
        "");
  }

  /// FARSITE's fires burn in its stream, which also conditions their fuels hour by hour.
  void carry_stream() const {
    std::string stream = take_raws();
    const bool is_hourly = !stream.empty();
    if (!is_hourly) stream = entries.path({"windfile"});
    if (stream.empty() && entries.take({"winddata"}) != nullptr) {
      stream = file.path;
      entries.take({"winddataunits"});
    }
    if (stream.empty()) return;
    draft.set_file("weather.stream", stream);
    const Observations rows = rows_of(stream);
    const double first_s = rows.rows.front().time.wall_s;
    const std::optional<double> start_s = entries.timestamp("farsitestarttime", first_s);
    if (!start_s) return;
    draft.set("weather.start", format_timestamp(*start_s));
    if (const std::optional<double> end_s = entries.timestamp("farsiteendtime", *start_s)) {
      draft.set("weather.duration", as::minutes(*end_s - *start_s), "until " + format_timestamp(*end_s));
      carry_burn_periods(*start_s, *end_s, first_s);
    }
    if (!is_hourly) return;
    const double sticks_s =
        std::max(first_s, entries.timestamp("conditioningperiodstart", first_s).value_or(first_s));
    const bool is_usual = sticks_s == first_s && *start_s >= first_s + shortest_conditioning_s;
    set_conditioning(rows, is_usual ? "true" : "{start: " + format_timestamp(sticks_s) + "}",
                     "the dead moistures above are only where the fuels start");
  }

  /// FARSITE's burn periods are rows of `month day HHMM HHMM`. A day without one does not burn.
  void carry_burn_periods(double start_s, double end_s, double earliest_s) const {
    const RunEntry* entry = entries.take({"farsiteburnperiods"});
    if (entry == nullptr) return;
    std::set<std::pair<double, std::string>> periods;
    for (LineReader line(file, entry->rows); line.next();) {
      const std::vector<std::string> values = line.values();
      if (values.empty()) continue;
      const std::optional<double> day_s =
          values.size() == 4 ? next_day(values[0], values[1], earliest_s) : std::nullopt;
      const std::optional<double> from_s = day_s ? parse_clock(values[2]) : std::nullopt;
      const std::optional<double> to_s = day_s ? parse_clock(values[3]) : std::nullopt;
      if (!day_s || !from_s || !to_s) return entries.leave(entry, "its rows must be `month day HHMM HHMM`");
      // FARSITE burns through the last minute that a period names, so 2159 ends at 22:00.
      const double rest_s = std::fmod(*to_s, units::hour) == units::hour - units::minute ? units::minute : 0;
      if (*from_s != *to_s)
        periods.emplace(*day_s, format_clock(*from_s) + "-" + format_clock(*to_s + rest_s));
    }
    if (periods.empty()) return;
    const std::string hours = periods.begin()->second;
    bool is_daily = std::ranges::all_of(periods, [&](const auto& period) { return period.second == hours; });
    for (auto day = static_cast<int>(start_s / units::day); day * units::day < end_s; ++day)
      is_daily = is_daily && periods.contains({day * units::day, hours});
    std::vector<std::string> dated;
    dated.reserve(periods.size());
    for (const auto& [day_s, own_hours] : periods)
      dated.push_back(format_timestamp(day_s).substr(0, 11) + own_hours);
    draft.set("weather.burn_period", is_daily ? hours : fmt::format("[{}]", fmt::join(dated, ", ")));
  }

  void carry_wind() const {
    const bool solves = entries.flag({"griddedwindsgenerate"});
    draft.set_file("wind.grids", entries.path({"farsiteatmfile"}));
    const std::string speed = entries.path({"griddedwindspeedfile", "griddedwindsspeedfile"});
    const std::string from = entries.path({"griddedwindsdirectionfile"});
    if (!speed.empty() && !from.empty())
      draft.set("wind.grids",
                fmt::format("{{speed: {}, from: {}, unit: mph}}", CaseDraft::quoted_path(speed),
                            CaseDraft::quoted_path(from)),
                "check the unit");
    if (draft.has("wind.grids")) return draft.set("wind.model", "grids");
    draft.set("wind.model", solves ? "terrain" : "uniform",
              solves ? "" : "or terrain, to solve the wind over the hills");
    const std::optional<double> mesh = entries.number({"griddedwindsresolution"}, 1, 1e5);
    if (!solves) return;
    if (mesh) draft.set("wind.mesh", as::metres(*mesh));
    if (entries.flag({"griddedwindsdiurnal"})) carry_slope_winds();
  }

  /// FlamMap's date is `month day year`, and its time `second minute hour zone`.
  void carry_slope_winds() const {
    if (!draft.has("weather.stream")) {
      const auto values_of = [&](const char* key) {
        const RunEntry* entry = entries.take({key});
        return split_values(entry != nullptr ? entry->value : "");
      };
      const std::vector<std::string> date = values_of("griddedwindsdiurnaldate");
      const std::vector<std::string> time = values_of("griddedwindsdiurnaltime");
      const std::optional<Timestamp> start =
          date.size() == 3 && time.size() == 4
              ? parse_timestamp(
                    fmt::format("{}-{}-{} {}:{:0>2}", date[2], date[0], date[1], time[2], time[1]))
              : std::nullopt;
      const std::optional<double> zone_h = start ? parse_number(time[3]) : std::nullopt;
      const std::optional<double> fahrenheit = entries.number({"griddedwindsdiurnalairtemp"}, -90, 149);
      if (!start || !zone_h || !fahrenheit)
        return entries.leave(entries.take({"griddedwindsdiurnal"}),
                             "it needs a date, a time with its zone, and a temperature");
      draft.set("weather.start", format_timestamp(start->wall_s));
      draft.set("weather.utc_offset", as::digits(*zone_h));
      draft.set("weather.temperature", as::digits(*fahrenheit) + " F");
      if (const auto cloud = entries.number({"griddedwindsdiurnalcloudcover"}, 0, 100))
        draft.set("weather.cloud_cover", as::digits(*cloud));
    }
    entries.leave(entries.take({"griddedwindsdiurnallongitude"}), "the landscape's CRS gives the longitude");
    draft.set("wind.diurnal", "true");
  }
};

}  // namespace

void carry_weather(RunEntries& entries, CaseDraft& draft) {
  const WeatherImporter importer{entries, draft};
  importer.carry_steady_weather();
  draft.has("weather.wind_speed") ? importer.carry_held_conditioning() : importer.carry_stream();
  importer.carry_wind();
}

}  // namespace burnscape
