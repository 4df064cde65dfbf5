#include "io/weather/farsite_weather.hpp"

#include <cmath>
#include <sstream>

#include "io/tables/run_file.hpp"
#include "io/tables/text_file.hpp"
#include "io/weather/timetable.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

/// Reads lines of blank-separated values. English units are mph at 20 ft, and metric ones km/h at 10 m.
class RowReader {
 public:
  explicit RowReader(const InputFile& file) : result_{{{file}}} {}

  /// Rows are `year month day HHMM temperature humidity rain wind_speed wind_direction cloud`.
  Observations read_raws(const std::string& text, Observer& observer) {
    std::optional<double> promised_rows;
    bool is_under_other_key = false;
    std::istringstream lines(lower_case(text));
    for (std::string content; next_line(lines, content);) {
      if (const std::string key = key_on(content);
          key.starts_with("raws") || (!values_.empty() && values_[0].starts_with("raws"))) {
        is_under_other_key = false;
        std::ranges::replace(content, ':', ' ');
        values_ = split_values(content);
        if (values_.size() > 1 && values_[0] == "raws") promised_rows = parse_number(values_[1]);
        if (values_.size() > 1 && values_[0] == "raws_units")
          set_units(values_[1], "RAWS_UNITS: English, or RAWS_UNITS: Metric");
      } else if (!key.empty()) {
        // In a run file other tables, such as the moistures, follow keys of their own.
        is_under_other_key = parse_number(content.substr(content.find(':') + 1)).has_value() &&
                             (key.ends_with("data") || key.ends_with("periods"));
      } else if (!values_.empty() && !is_under_other_key && (!result_.rows.empty() || !is_title(values_))) {
        read_raws_row();
      }
    }
    if (promised_rows && *promised_rows != static_cast<double>(result_.rows.size()))
      observer.warn(concat(result_.stream.file.path, " says RAWS: ", *promised_rows, ", and has ",
                           counted(std::ssize(result_.rows), "row")));
    return std::move(result_);
  }

  /// Rows are `month day HHMM wind_speed wind_direction cloud`.
  Observations read_winds(const std::string& text, const std::string& unit_word,
                          std::optional<double> start_s) {
    constexpr const char* unit_words = "ENGLISH or METRIC";
    set_units(unit_word, unit_words);
    std::vector<YearlessTime> times;
    std::istringstream lines(lower_case(text));
    for (std::string content; next_line(lines, content);) {
      if (values_.size() == 1 && (values_[0] == "english" || values_[0] == "metric"))
        set_units(values_[0], unit_words);
      if (values_.empty() || (times.empty() && is_title(values_))) continue;
      if (values_.size() != 5 && values_.size() != 6)
        reject(counted(std::ssize(values_), "value"),
               "; write `month day HHMM wind_speed wind_direction cloud`");
      times.push_back({line_, static_cast<int>(number(0, "the month", 1, 12)),
                       static_cast<int>(number(1, "the day", 1, 31)), clock_s(2)});
      result_.rows.push_back({{}, line_, wind(3)});
    }
    const std::vector<double> timestamps_s = place_in_years(times, start_s, result_.stream.file);
    for (std::size_t row = 0; row < times.size(); ++row) result_.rows[row].time.wall_s = timestamps_s[row];
    return std::move(result_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    refuse_file(result_.stream.file, ":", line_, ": ", parts...);
  }

  bool next_line(std::istream& lines, std::string& content) {
    if (!std::getline(lines, content)) return false;
    ++line_;
    values_ = split_values(content);
    return true;
  }

  void set_units(const std::string& word, const char* choices) {
    if (word != "english" && word != "metric") reject("write ", choices);
    metric_ = word == "metric";
    result_.stream.wind_height_m = metric_ ? 10 : units::standard_wind_height;
  }

  [[nodiscard]] double number(std::size_t index, const char* name, double lowest, double highest) const {
    const std::optional<double> value = parse_number(values_[index], true);
    if (!value || *value < lowest || *value > highest)
      reject(name, " is '", values_[index].substr(0, 40), "'; use ", lowest, " to ", highest);
    return *value;
  }

  [[nodiscard]] double observation(std::size_t index, const char* name, double lowest, double highest) const {
    return is_missing_mark(values_[index]) ? unobserved : number(index, name, lowest, highest);
  }

  [[nodiscard]] double clock_s(std::size_t index) const {
    const std::optional<double> seconds = parse_clock(values_[index]);
    if (!seconds)
      reject("the time is '", values_[index].substr(0, 40), "'; write hours and minutes, as in 1430");
    return *seconds;
  }

  /// The direction follows the speed.
  [[nodiscard]] StreamRow wind(std::size_t index) const {
    const double unit_ms = metric_ ? units::km_per_hour : units::mile_per_hour;
    return {unit_ms * observation(index, "the wind speed", 0, std::round(fastest_wind_ms / unit_ms)),
            std::fmod(observation(index + 1, "the wind direction", 0, 360), 360)};
  }

  void read_raws_row() {
    if (!result_.stream.wind_height_m)
      reject("no line above gives the units; add RAWS_UNITS: English, or RAWS_UNITS: Metric");
    if (values_.size() != 10)
      reject(counted(std::ssize(values_), "value"),
             "; write `year month day HHMM temperature humidity rain wind_speed wind_direction cloud`");
    const std::optional<double> midnight_s = midnight_of(static_cast<int>(number(0, "the year", 1000, 9999)),
                                                         static_cast<int>(number(1, "the month", 1, 12)),
                                                         static_cast<int>(number(2, "the day", 1, 31)));
    if (!midnight_s) reject("that month has no day ", values_[2]);
    Observation row{{*midnight_s + clock_s(3)}, line_, wind(7)};
    row.weather.air = {
        metric_ ? observation(4, "the temperature", coldest_c, hottest_c)
                : celsius_of(observation(4, "the temperature", 32 + 1.8 * coldest_c, 32 + 1.8 * hottest_c)),
        observation(5, "the humidity", 0, 100)};
    result_.rows.push_back(row);
  }

  Observations result_;
  int line_ = 0;
  std::vector<std::string> values_;
  bool metric_ = false;
};

}  // namespace

std::optional<Observations> read_farsite_weather(const InputFile& file, const std::string& text,
                                                 std::optional<double> start_s, Observer& observer) {
  const std::string extension = extension_of(file);
  if (extension == ".wtr") {
    refuse_file(file,
                " is a .wtr, which has daily temperatures and humidities, and no wind; name the .wnd that ",
                "goes with it, or a .wxs");
  }
  const std::string lower = lower_case(text);
  if (extension == ".wxs" || extension == ".raws" || lower.find("raws_units") != std::string::npos)
    return RowReader(file).read_raws(text, observer);
  if (extension != ".wnd" && lower.find("wind_data:") == std::string::npos) return std::nullopt;
  const RunTable winds = table_within(text, "winddata", "winddataunits");
  return RowReader(file).read_winds(winds.rows, winds.units.empty() ? "english" : winds.units, start_s);
}

}  // namespace burnscape
