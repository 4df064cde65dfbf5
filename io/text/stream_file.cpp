#include "io/text/stream_file.hpp"

#include <sstream>

#include "core/calendar.hpp"
#include "core/quantity.hpp"
#include "io/text/moisture_file.hpp"
#include "io/text/moment_column.hpp"
#include "io/text/quantity_column.hpp"
#include "io/text/text_file.hpp"
#include "io/text/timetable.hpp"

namespace burnscape {
namespace {

constexpr std::size_t most_bytes = std::size_t{128} << 20;
constexpr double fastest_ms = 400 * units::km_per_hour;

/// `RAWS_UNITS: English` and its kin, and then rows of ten values.
class RawsReader {
 public:
  explicit RawsReader(WeatherStream& stream) : stream_(stream) {}

  void read(const std::string& text, Progress& progress) {
    std::istringstream lines(lower_case(text));
    for (std::string content; std::getline(lines, content);) {
      ++line_;
      if (content.find("raws") != std::string::npos) std::ranges::replace(content, ':', ' ');
      values_ = split_values(content);
      if (values_.size() > 1 && values_[0].starts_with("raws")) {
        read_key();
      } else if (!values_.empty() && (!stream_.rows.empty() || !is_title(values_))) {
        read_row();
      }
    }
    if (promised_rows_ && *promised_rows_ != static_cast<double>(stream_.rows.size()))
      progress.warn(concat(stream_.file.path, " says RAWS: ", *promised_rows_, ", and has ",
                           counted(std::ssize(stream_.rows), "row")));
  }

 private:
  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    refuse_file(stream_.file, ":", line_, ": ", parts...);
  }

  void read_key() {
    if (values_[0] == "raws") promised_rows_ = parse_number(values_[1]);
    if (values_[0] != "raws_units") return;
    if (values_[1] != "english" && values_[1] != "metric")
      reject("write RAWS_UNITS: English, or RAWS_UNITS: Metric");
    metric_ = values_[1] == "metric";
    stream_.wind_height_m = metric_ ? 10 : units::standard_wind_height;
  }

  [[nodiscard]] double number(std::size_t index, const char* name, double lowest, double highest) const {
    const std::optional<double> value = parse_number(values_[index], true);
    if (!value || *value < lowest || *value > highest)
      reject(name, " is '", values_[index].substr(0, 40), "'; use ", lowest, " to ", highest);
    return *value;
  }

  void read_row() {
    if (!stream_.wind_height_m)
      reject("no line above gives the units; add RAWS_UNITS: English, or RAWS_UNITS: Metric");
    if (values_.size() != 10)
      reject(counted(std::ssize(values_), "value"),
             "; write `year month day HHMM temperature humidity rain wind_speed wind_direction cloud`");
    const std::optional<double> midnight_s = midnight_of(static_cast<int>(number(0, "the year", 1000, 9999)),
                                                         static_cast<int>(number(1, "the month", 1, 12)),
                                                         static_cast<int>(number(2, "the day", 1, 31)));
    if (!midnight_s) reject("that month has no day ", values_[2]);
    const std::optional<double> clock_s = parse_clock(values_[3]);
    if (!clock_s) reject("the time is '", values_[3].substr(0, 40), "'; write hours and minutes, as in 1430");
    add_row(stream_, *midnight_s + *clock_s, line_);
    const double unit_ms = metric_ ? units::km_per_hour : units::mile_per_hour;
    const double temperature_c =
        metric_ ? number(4, "the temperature", coldest_c, hottest_c)
                : celsius_of(number(4, "the temperature", 32 + 1.8 * coldest_c, 32 + 1.8 * hottest_c));
    stream_.rows.push_back(
        {.wind_speed_ms = unit_ms * number(7, "the wind speed", 0, std::round(fastest_ms / unit_ms)),
         .wind_from_deg = std::fmod(number(8, "the wind direction", 0, 360), 360),
         .air = {temperature_c, number(5, "the humidity", 0, 100)}});
  }

  WeatherStream& stream_;
  int line_ = 0;
  std::vector<std::string> values_;
  bool metric_ = false;
  std::optional<double> promised_rows_;
};

class CsvReader {
 public:
  CsvReader(WeatherStream& stream, std::string text)
      : stream_(stream),
        table_(
            stream.file, std::move(text),
            [](const Header& header) { return moment_in(header) && header.names().size() > 1; },
            "the column time, and the weather's") {}

  void read(Progress& progress) {
    if (speed_.lacks_unit() || speed_.exists() != from_.has_value())
      refuse_file(stream_.file,
                  " has half a wind; name its columns wind_speed_kmh (or _mph, _ms) and wind_from_deg");
    if (header_.find({"temperature", "temp"}))
      refuse_file(stream_.file,
                  " has a temperature with no unit; name its column temperature_c or temperature_f");
    stream_.has_wind = speed_.exists();
    warn_of_unused_columns(progress);
    while (table_.next_row()) {
      add_row(stream_, moments_.read(table_), table_.line());
      stream_.rows.push_back(read_row());
    }
  }

 private:
  static std::optional<std::size_t> moment_in(const Header& header) {
    return header.find({"timestamp", "datetime", "date_time", "date", "time"});
  }

  void warn_of_unused_columns(Progress& progress) const {
    std::vector<std::optional<std::size_t>> used{moments_.index(), clock_,      speed_.index(), from_,
                                                 celsius_,         fahrenheit_, humidity_};
    for (const MoistureClass& kind : moisture_classes) used.push_back(column_of(kind, header_));
    const std::vector<std::string> unused = header_.names_beside(used);
    if (!unused.empty())
      progress.warn(concat(stream_.file.path, " has columns that do not act: ", joined(unused),
                           ". Those that do are wind_speed_kmh (or _mph, _ms), wind_from_deg, dead_1h to "
                           "live_woody, temperature_c (or _f) and humidity_pct"));
  }

  [[nodiscard]] StreamRow read_row() const {
    StreamRow row{speed_.read(table_, 0, fastest_ms, true).value_or(0)};
    // Stations leave the direction of a calm empty.
    if (from_ && (row.wind_speed_ms > 0 || !table_.text(*from_).empty()))
      row.wind_from_deg = table_.direction_deg(*from_);
    for (const MoistureClass& kind : moisture_classes) {
      if (const auto column = column_of(kind, header_))
        row.moisture.*kind.member =
            units::percent * table_.number(*column, kind.lowest_pct, kind.highest_pct);
    }
    if (fahrenheit_)
      row.air.temperature_c =
          celsius_of(table_.number(*fahrenheit_, 32 + 1.8 * coldest_c, 32 + 1.8 * hottest_c));
    if (celsius_) row.air.temperature_c = table_.number(*celsius_, coldest_c, hottest_c);
    if (humidity_) row.air.humidity_pct = table_.number(*humidity_, 0, 100);
    return row;
  }

  WeatherStream& stream_;
  Table table_;
  const Header& header_ = table_.header();
  std::optional<std::size_t> clock_ =
      moment_in(header_) == header_.find({"date"}) ? header_.find({"time"}) : std::nullopt;
  MomentColumn moments_{table_, moment_in(header_).value_or(0), clock_};
  QuantityColumn speed_{header_, {"wind_speed"}, Dimension::speed};
  std::optional<std::size_t> from_ =
      header_.find({"wind_from_deg", "wind_from", "wind_direction_deg", "wind_direction"});
  std::optional<std::size_t> celsius_ = header_.find({"temperature_c", "temp_c"});
  std::optional<std::size_t> fahrenheit_ = header_.find({"temperature_f", "temp_f"});
  std::optional<std::size_t> humidity_ = header_.find({"humidity_pct", "humidity", "rh_pct", "rh"});
};

void warn_of_unlikely_values(const WeatherStream& stream, Progress& progress) {
  const auto warn_of = [&](const char* what, auto is_unlikely) {
    const auto first = std::ranges::find_if(stream.rows, is_unlikely);
    if (first == stream.rows.end()) return;
    progress.warn(
        concat(stream.file.path, ":", stream.lines[first - stream.rows.begin()], ": ", what, " is unlikely (",
               counted(std::ranges::count_if(stream.rows, is_unlikely), "such row"), "); check the units"));
  };
  warn_of("a wind above 150 km/h",
          [](const StreamRow& row) { return row.wind_speed_ms > 150 * units::km_per_hour; });
  warn_of("a humidity below 1%", [](const StreamRow& row) { return row.air.humidity_pct.value_or(1) < 1; });
}

}  // namespace

WeatherStream read_stream_file(const InputFile& file, Progress& progress) {
  WeatherStream stream{{file}};
  std::string text = read_text(file, most_bytes);
  const std::string extension = extension_of(file);
  if (extension == ".wxs" || extension == ".raws" ||
      lower_case(text.substr(0, 2000)).find("raws_units") != std::string::npos) {
    RawsReader(stream).read(text, progress);
  } else {
    CsvReader(stream, std::move(text)).read(progress);
  }
  if (stream.rows.empty()) refuse_file(file, " has no rows of weather; add one for each hour");
  warn_of_unlikely_values(stream, progress);
  warn_of_uneven_steps(stream, progress);
  return stream;
}

}  // namespace burnscape
