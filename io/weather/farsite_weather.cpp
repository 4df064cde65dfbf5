#include <cmath>

#include "io/tables/run_file.hpp"
#include "io/weather/stream_file.hpp"
#include "io/weather/timetable.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

/// A RowReader reads FARSITE's rows of weather. English winds are mph at 20 ft, and metric ones km/h at 10 m.
/// Rain is in inches or millimetres, and the station's elevation in feet or metres.
class RowReader {
 public:
  RowReader(const InputFile& file, const std::string& text)
      : result_{{{file}}}, line_(file, lower_case(text)) {}

  /// Reads rows of `year month day HHMM temperature humidity rain wind_speed wind_direction cloud`.
  Observations read_raws(Observer& observer) {
    std::optional<double> promised_rows;
    std::optional<double> elevation;
    bool is_under_other_key = false;
    while (line_.next()) {
      std::string content = line_.text();
      values_ = line_.values();
      if (const std::string key = key_on(content); is_raws_key(key)) {
        is_under_other_key = false;
        std::ranges::replace(content, ':', ' ');
        values_ = split_values(content);
        if (values_.size() < 2) continue;
        if (values_[0] == "raws") promised_rows = parse_number(values_[1]);
        if (values_[0] == "raws_elevation") elevation = parse_number(values_[1], true);
        if (values_[0] == "raws_units") set_units(values_[1], "RAWS_UNITS: English, or RAWS_UNITS: Metric");
      } else if (!key.empty()) {
        // In a run file other tables, such as the moistures, follow keys of their own.
        is_under_other_key = parse_number(content.substr(content.find(':') + 1)).has_value() &&
                             (key.ends_with("data") || key.ends_with("periods"));
      } else if (!is_under_other_key && is_raws_row()) {
        read_raws_row();
      }
    }
    if (promised_rows && *promised_rows != static_cast<double>(result_.rows.size()))
      observer.warn(fmt::format("{} says RAWS: {:.10g}, and has {}", result_.stream.file.path, *promised_rows,
                                counted(std::ssize(result_.rows), "row")));
    if (elevation) result_.stream.elevation_m = *elevation * (metric_ ? 1 : units::foot);
    return std::move(result_);
  }

  /// Reads rows of `month day HHMM wind_speed wind_direction cloud`.
  Observations read_winds(const std::string& unit_word, std::optional<double> start_s) {
    set_units(unit_word);
    std::vector<YearlessTime> times;
    while (line_.next()) {
      values_ = line_.values();
      if (values_.size() == 1 && is_among(values_[0], {"english", "metric"})) set_units(values_[0]);
      if (values_.empty() || (times.empty() && is_title(values_))) continue;
      if (values_.size() != 5 && values_.size() != 6)
        line_.reject("{}; write `month day HHMM wind_speed wind_direction cloud`",
                     counted(std::ssize(values_), "value"));
      times.push_back({line_.number(), static_cast<int>(number(0, "the month", 1, 12)),
                       static_cast<int>(number(1, "the day", 1, 31)), clock_s(2)});
      result_.rows.push_back({{}, line_.number(), wind(3)});
    }
    const std::vector<double> timestamps_s = place_in_years(times, start_s, result_.stream.file);
    for (std::size_t row = 0; row < times.size(); ++row) result_.rows[row].time.wall_s = timestamps_s[row];
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_raws_key(const std::string& key) const {
    return key.starts_with("raws") || (!values_.empty() && values_[0].starts_with("raws"));
  }
  [[nodiscard]] bool is_raws_row() const {
    return !values_.empty() && (!result_.rows.empty() || !is_title(values_));
  }

  void set_units(const std::string& word, const char* choices = "ENGLISH or METRIC") {
    if (word != "english" && word != "metric") line_.reject("write {}", choices);
    metric_ = word == "metric";
    result_.stream.wind_height_m = metric_ ? 10 : units::standard_wind_height;
  }

  [[nodiscard]] double number(std::size_t index, const char* name, double lowest, double highest) const {
    const std::optional<double> value = parse_number(values_[index], true);
    if (!value || *value < lowest || *value > highest)
      line_.reject("{} is '{}'; use {:.10g} to {:.10g}", name, values_[index].substr(0, 40), lowest, highest);
    return *value;
  }

  [[nodiscard]] double observation(std::size_t index, const char* name, double lowest, double highest) const {
    return is_missing_mark(values_[index]) ? unobserved : number(index, name, lowest, highest);
  }

  [[nodiscard]] double clock_s(std::size_t index) const {
    const std::optional<double> seconds = parse_clock(values_[index]);
    if (!seconds)
      line_.reject("the time is '{}'; write hours and minutes, as in 1430", values_[index].substr(0, 40));
    return *seconds;
  }

  /// Reads the wind speed at `index`, and the direction and the cloud cover that follow it.
  [[nodiscard]] StreamRow wind(std::size_t index) const {
    const double unit_ms = metric_ ? units::km_per_hour : units::mile_per_hour;
    return {.wind_speed_ms =
                unit_ms * observation(index, "the wind speed", 0, std::round(fastest_wind_ms / unit_ms)),
            .wind_from_deg = std::fmod(observation(index + 1, "the wind direction", 0, 360), 360),
            .cloud_cover =
                rain_or_cloud(index + 2 < values_.size() ? values_[index + 2] : "", units::percent, 1)};
  }

  void read_raws_row() {
    if (!result_.stream.wind_height_m)
      line_.reject("no line above gives the units; add RAWS_UNITS: English, or RAWS_UNITS: Metric");
    if (values_.size() != 10)
      line_.reject(
          "{}; write `year month day HHMM temperature humidity rain wind_speed wind_direction cloud`",
          counted(std::ssize(values_), "value"));
    const std::optional<double> midnight_s = midnight_of(static_cast<int>(number(0, "the year", 1000, 9999)),
                                                         static_cast<int>(number(1, "the month", 1, 12)),
                                                         static_cast<int>(number(2, "the day", 1, 31)));
    if (!midnight_s) line_.reject("that month has no day {}", values_[2]);
    Observation row{{*midnight_s + clock_s(3)}, line_.number(), wind(7)};
    row.weather.air = {
        metric_ ? observation(4, "the temperature", coldest_c, hottest_c)
                : celsius_of(observation(4, "the temperature", 32 + 1.8 * coldest_c, 32 + 1.8 * hottest_c)),
        observation(5, "the humidity", 0, 100)};
    row.weather.rain_cm = rain_or_cloud(values_[6], metric_ ? 0.1 : 2.54, heaviest_rain_cm);
    result_.rows.push_back(row);
  }

  Observations result_;
  LineReader line_;
  std::vector<std::string> values_;
  bool metric_ = false;
};

}  // namespace

std::optional<Observations> read_farsite_weather(const InputFile& file, const std::string& text,
                                                 std::optional<double> start_s, Observer& observer) {
  const std::string extension = extension_of(file);
  if (extension == ".wtr")
    throw FileError(file,
                    " is a .wtr, which has daily temperatures and humidities, and no wind; name the .wnd "
                    "that goes with it, or a .wxs");
  const std::string lower = lower_case(text);
  if (extension == ".wxs" || extension == ".raws" || lower.find("raws_units") != std::string::npos)
    return RowReader(file, text).read_raws(observer);
  if (extension != ".wnd" && lower.find("wind_data:") == std::string::npos) return std::nullopt;
  const RunTable winds = table_within(text, "winddata", "winddataunits");
  return RowReader(file, winds.rows).read_winds(winds.units.empty() ? "english" : winds.units, start_s);
}

}  // namespace burnscape
