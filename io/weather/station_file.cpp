#include "io/weather/station_file.hpp"

#include <utility>

#include "io/landscape/point_columns.hpp"
#include "io/tables/quantity_column.hpp"
#include "io/tables/time_columns.hpp"
#include "io/weather/timetable.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_stations = 500;
/// A station farther than this from the landscape must have its coordinates in another CRS.
constexpr double farthest_m = 500e3;
/// In a series, a station's report applies until its next one, but for no longer than this.
constexpr double longest_report_s = 6 * units::hour;

/// Returns the files that a WindNinja station list names, or none if the text is no such list.
std::vector<InputFile> listed_files(const InputFile& file, const std::string& text) {
  std::vector<InputFile> files;
  bool is_list = false;
  for (LineReader line(file, text); line.next();) {
    std::string name = line.text();
    std::erase(name, '"');
    name = trimmed(name.substr(0, name.find_last_not_of(",; \t") + 1));
    if (name.empty()) continue;
    if (!is_list && !squeezed_name(name).ends_with("stationfilelist")) return {};
    if (!std::exchange(is_list, true)) continue;
    if (files.size() == max_stations)
      throw FileError(file, " lists more than the limit of {} files", max_stations);
    files.push_back(file_named_in(file, line.number(), name));
  }
  if (is_list && files.empty()) throw FileError(file, " lists no station files; add a line for each");
  return files;
}

/// A ReportTable is a table in which each row is one report of a station.
class ReportTable : public Table {
 public:
  template <class... Source>
  explicit ReportTable(const Source&... source)
      : Table(source..., PointColumns::are_in, PointColumns::description) {
    if (TimeColumns::are_in(header())) times_.emplace(*this);
  }

  [[nodiscard]] std::string name() const { return name_ ? std::string(text(*name_)) : ""; }
  /// Returns a text that is the same in all rows of one station: its file, name, coordinates and height.
  [[nodiscard]] std::string station_key() const {
    return fmt::format("{}|{}|{}|{}", file().path, name(), PointColumns::text_in(*this), height.text(*this));
  }

  [[nodiscard]] bool is_dated() const { return times_ && !times_->is_blank(*this); }
  [[nodiscard]] std::optional<Timestamp> time() const {
    return times_ && is_dated() ? std::optional(times_->read(*this)) : std::nullopt;
  }

  QuantityColumn speed{header(), {"wind_speed", "speed"}, Dimension::speed};
  QuantityColumn height{header(), {"height", "wind_height"}, Dimension::length};
  QuantityColumn radius{header(), {"radius", "radius_of_influence"}, Dimension::length};

 private:
  ColumnIndex name_ = header().find({"station_name", "name", "station", "station_id", "id"});
  std::optional<TimeColumns> times_;
};

/// Visits the station file's table or, for a list, the table of each listed file. Each file is read once.
void for_each_table(const InputFile& file, const std::function<void(ReportTable)>& visit) {
  const std::string text = read_text(file, std::size_t{128} << 20);
  const std::vector<InputFile> listed = listed_files(file, text);
  if (listed.empty()) visit(ReportTable(file, text));
  for (const InputFile& part : listed) visit(ReportTable(part));
}

/// Returns the report in the table's current row, or nothing if its wind is marked as missing.
std::optional<Station> read_station(const ReportTable& table, PointColumns& places, const Grid& landscape,
                                    double usual_height_m) {
  const ColumnIndex other_name =
      table.header().find({"wind_from", "from_deg", "direction_deg", "direction", "direction(degrees)"});
  const std::size_t direction = other_name ? *other_name : table.column("wind_from_deg");
  if (is_missing_mark(table.speed.text(table))) return std::nullopt;
  const bool is_calm = is_calm_mark(table.speed.text(table));
  const double speed_ms = is_calm ? 0 : table.speed.read(table, 0, 110, true).value_or(0);
  const std::string_view from = table.text(direction);
  const bool has_direction = !is_missing_mark(from) && !is_variable_mark(from) && !is_calm_mark(from);
  if (!has_direction && speed_ms > 0) return std::nullopt;

  const std::optional<Vec2> place = places.read(table);
  const Vec2 centre = landscape.point_at(landscape.columns / 2.0, landscape.rows / 2.0);
  if (!place || length(*place - centre) > farthest_m + length(centre - landscape.north_west))
    throw FileError(table.file(),
                    ":{}: the station is over {:.10g} km from the landscape; check its coordinates",
                    table.line(), farthest_m / 1000);
  const std::string name = table.name().substr(0, 40);
  Station station{
      fmt::format("{}:{}{}", table.file().path, table.line(), name.empty() ? "" : " (" + name + ")"), *place,
      table.height.read(table, 0.1, 500).value_or(usual_height_m),
      wind_velocity_ms(speed_ms, has_direction ? table.direction_deg(direction) : 0)};
  if (const double radius_m = table.radius.read(table, -1e9, 1e9).value_or(-1); radius_m >= 0)
    station.radius_m = radius_m;
  return station;
}

/// Reports holds one station's reports, keyed by the timestamp from which each applies.
using Reports = std::map<double, Station>;

std::vector<Reports> read_reports(const InputFile& file, const Grid& landscape, const Weather& weather,
                                  Observer& observer) {
  CaseClock clock = weather.clock;
  std::vector<Reports> stations;
  std::map<std::string, std::size_t> numbers;
  std::vector<std::string> without_wind;
  for_each_table(file, [&](ReportTable table) {
    const InputFile& part = table.file();
    if (!table.speed.exists())
      throw FileError(
          part, " has no speed with a unit; name its column wind_speed_kmh, wind_speed_mph or wind_speed_ms");
    if (table.height.lacks_unit() || table.radius.lacks_unit())
      throw FileError(part, " has a height or radius with no unit; name its column as in height_m");
    PointColumns places(table.header(), part, landscape, observer);
    while (table.next_row()) {
      const std::optional<Station> station = read_station(table, places, landscape, weather.wind_height_m);
      if (!station) {
        without_wind.push_back(fmt::format("{}:{}", part.path, table.line()));
        continue;
      }
      const std::optional<Timestamp> time = weather.wind_series ? table.time() : std::nullopt;
      const std::size_t number =
          time ? numbers.try_emplace(table.station_key(), stations.size()).first->second : stations.size();
      if (number == max_stations)
        throw FileError(file, " has more than the limit of {} stations; thin them, or use wind.grids",
                        max_stations);
      stations.resize(std::max(stations.size(), number + 1));
      // A station with no time holds throughout.
      stations[number][time ? clock.timestamp_of(*time) : -HUGE_VAL] = *station;
    }
  });
  if (!without_wind.empty())
    observer.warn(fmt::format("{}: the wind is missing ({}), so the report is left out", without_wind.front(),
                              counted(std::ssize(without_wind), "such row")));
  if (stations.empty())
    throw FileError(file, " has no rows with a wind under its header; add one for each station");
  return stations;
}

}  // namespace

std::optional<WindSeries> read_station_times(const InputFile& file, CaseClock& clock) {
  std::set<std::string> stations;
  std::vector<std::pair<Timestamp, int>> times;
  bool is_series = false;
  // Times matter only in a series. Until that is known, they may neither set the case's clock nor be refused.
  std::exception_ptr bad_time;
  for_each_table(file, [&](ReportTable table) {
    while (table.next_row()) {
      is_series = is_series || (table.is_dated() && !stations.insert(table.station_key()).second);
      try {
        if (const auto time = bad_time ? std::nullopt : table.time()) times.emplace_back(*time, table.line());
      } catch (const InputError&) {
        bad_time = std::current_exception();
      }
    }
  });
  if (!is_series) return std::nullopt;
  if (bad_time) std::rethrow_exception(bad_time);
  std::map<double, int> lines;
  for (const auto& [time, line] : times) lines.try_emplace(clock.timestamp_of(time), line);
  WindSeries series{{file}};
  for (const auto& [timestamp_s, line] : lines) {
    series.grids.push_back(static_cast<int>(series.lines.size()));
    add_row(series, timestamp_s, line);
  }
  // A timetable's last row lasts as long as the step before it, and steps between stations are arbitrary.
  // Repeating the last row after half an hour makes the last reports hold for an hour.
  series.grids.push_back(series.grids.back());
  add_row(series, series.timestamps_s.back() + units::hour / 2, series.lines.back());
  return series;
}

std::map<int, std::vector<Station>> read_stations(const InputFile& file, const Grid& landscape,
                                                  const Weather& weather, const std::set<int>& rows,
                                                  Observer& observer) {
  const std::vector<Reports> stations = read_reports(file, landscape, weather, observer);
  std::map<int, std::vector<Station>> reporting;
  for (const int row : rows) {
    const double timestamp_s = weather.wind_series ? weather.wind_series->timestamps_s.at(row) : 0;
    for (const Reports& reports : stations) {
      const auto next = reports.upper_bound(timestamp_s);
      if (next == reports.begin()) continue;
      const auto& [since_s, station] = *std::prev(next);
      if (std::isinf(since_s) || timestamp_s - since_s <= longest_report_s) reporting[row].push_back(station);
    }
    if (!reporting.contains(row))
      throw FileError(file, " has no station with a wind at {}; fill one in, or choose another time",
                      format_timestamp(timestamp_s));
  }
  return reporting;
}

}  // namespace burnscape
