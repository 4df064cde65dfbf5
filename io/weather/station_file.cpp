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
/// Farther from the landscape than this, a station's coordinates are in some other system.
constexpr double farthest_m = 500e3;
/// In a series, a report holds until its station's next, but for no longer than this.
constexpr double longest_report_s = 6 * units::hour;

/// Returns the files that one of WindNinja's lists names, or else the file itself.
std::vector<InputFile> tables_of(const InputFile& file) {
  std::istringstream lines(read_text(file, std::size_t{128} << 20));
  std::vector<InputFile> tables;
  bool is_list = false;
  int line = 0;
  for (std::string name; std::getline(lines, name);) {
    ++line;
    std::erase(name, '"');
    name = trimmed(name.substr(0, name.find_last_not_of(",; \t") + 1));
    if (name.empty()) continue;
    if (!is_list && !squeezed_name(name).ends_with("stationfilelist")) return {file};
    if (!std::exchange(is_list, true)) continue;
    if (tables.size() == max_stations)
      refuse_file(file, " lists more than the limit of ", max_stations, " files");
    tables.push_back(file_named_in(file, line, name));
  }
  if (is_list && tables.empty()) refuse_file(file, " lists no station files; add a line for each");
  return is_list ? tables : std::vector{file};
}

/// A table of stations' reports, read a row at a time.
class ReportTable : public Table {
 public:
  explicit ReportTable(const InputFile& file) : Table(file, PointColumns::are_in, PointColumns::description) {
    if (TimeColumns::are_in(header())) times_.emplace(*this);
  }

  [[nodiscard]] std::string name() const { return name_ ? std::string(text(*name_)) : ""; }
  [[nodiscard]] bool has_speed() const {
    return speed.index() && !is_missing_mark(text(speed.index().value_or(0)));
  }

  /// Tells the rows of one station from those of another.
  [[nodiscard]] std::string station_key() const {
    std::string key = file().path + "|" + name();
    for (const char* column : {"lon/xcoord", "lat/ycoord", "x", "y", "lon", "lat", "longitude", "latitude",
                               "easting", "northing"}) {
      if (const std::optional<std::size_t> index = header().find({column})) key += concat("|", text(*index));
    }
    return height.index() ? concat(key, "|", text(height.index().value_or(0))) : key;
  }

  [[nodiscard]] std::optional<Timestamp> time() const {
    return times_ && !times_->is_blank(*this) ? std::optional(times_->read(*this)) : std::nullopt;
  }
  [[nodiscard]] bool is_dated() const { return times_ && !times_->is_blank(*this); }

  QuantityColumn speed{header(), {"wind_speed", "speed"}, Dimension::speed};
  QuantityColumn height{header(), {"height", "wind_height"}, Dimension::length};
  QuantityColumn radius{header(), {"radius", "radius_of_influence"}, Dimension::length};

 private:
  std::optional<std::size_t> name_ = header().find({"station_name", "name", "station", "station_id", "id"});
  std::optional<TimeColumns> times_;
};

/// Gives nothing for a row whose wind is marked as missing.
std::optional<Station> read_station(const ReportTable& table, PointColumns& places, const Grid& landscape,
                                    double usual_height_m) {
  const std::optional<std::size_t> other_name =
      table.header().find({"wind_from", "from_deg", "direction_deg", "direction", "direction(degrees)"});
  const std::size_t direction = other_name ? *other_name : table.column("wind_from_deg");
  if (!table.has_speed()) return std::nullopt;
  const bool is_calm = is_calm_mark(table.text(table.speed.index().value_or(0)));
  const double speed_ms = is_calm ? 0 : table.speed.read(table, 0, 110, true).value_or(0);
  const std::string_view from = table.text(direction);
  const bool has_direction = !is_missing_mark(from) && !is_variable_mark(from) && !is_calm_mark(from);
  if (!has_direction && speed_ms > 0) return std::nullopt;

  const std::optional<Vec2> place = places.read(table);
  const Vec2 centre = landscape.point_at(landscape.columns / 2.0, landscape.rows / 2.0);
  if (!place || length(*place - centre) > farthest_m + length(centre - landscape.north_west)) {
    refuse_file(table.file(), ":", table.line(), ": the station is over ", farthest_m / 1000,
                " km from the landscape; check its coordinates");
  }
  const std::string name = table.name().substr(0, 40);
  Station station{concat(table.file().path, ":", table.line(), name.empty() ? "" : " (" + name + ")"), *place,
                  table.height.read(table, 0.1, 500).value_or(usual_height_m),
                  wind_velocity_ms(speed_ms, has_direction ? table.direction_deg(direction) : 0)};
  if (const double radius_m = table.radius.read(table, -1e9, 1e9).value_or(-1); radius_m >= 0)
    station.radius_m = radius_m;
  return station;
}

/// One station's reports, by the moment from which each holds.
using Reports = std::map<double, Station>;

std::vector<Reports> read_reports(const InputFile& file, const Grid& landscape, const Weather& weather,
                                  Observer& observer) {
  CaseClock clock = weather.clock;
  std::vector<Reports> stations;
  std::map<std::string, std::size_t> numbers;
  std::vector<std::string> without_wind;
  for (const InputFile& part : tables_of(file)) {
    ReportTable table(part);
    if (!table.speed.exists())
      refuse_file(
          part, " has no speed with a unit; name its column wind_speed_kmh, wind_speed_mph or wind_speed_ms");
    if (table.height.lacks_unit() || table.radius.lacks_unit())
      refuse_file(part, " has a height or radius with no unit; name its column as in height_m");
    PointColumns places(table.header(), part, landscape, observer);
    while (table.next_row()) {
      const std::optional<Station> station = read_station(table, places, landscape, weather.wind_height_m);
      if (!station) {
        without_wind.push_back(concat(part.path, ":", table.line()));
        continue;
      }
      const std::optional<Timestamp> time = weather.wind_series ? table.time() : std::nullopt;
      const std::size_t number =
          time ? numbers.try_emplace(table.station_key(), stations.size()).first->second : stations.size();
      if (number == max_stations)
        refuse_file(file, " has more than the limit of ", max_stations,
                    " stations; thin them, or use wind.grids");
      stations.resize(std::max(stations.size(), number + 1));
      // A station with no time holds throughout.
      stations[number][time ? clock.timestamp_of(*time) : -HUGE_VAL] = *station;
    }
  }
  if (!without_wind.empty())
    observer.warn(concat(without_wind.front(), ": the wind is missing (",
                         counted(std::ssize(without_wind), "such row"), "), so the report is left out"));
  if (stations.empty())
    refuse_file(file, " has no rows with a wind under its header; add one for each station");
  return stations;
}

}  // namespace

std::optional<WindSeries> read_station_times(const InputFile& file, CaseClock& clock) {
  const std::vector<InputFile> tables = tables_of(file);
  std::set<std::string> stations;
  bool is_series = false;
  for (const InputFile& part : tables) {
    for (ReportTable table(part); !is_series && table.next_row();)
      is_series = table.is_dated() && !stations.insert(table.station_key()).second;
  }
  if (!is_series) return std::nullopt;
  std::map<double, int> lines;
  for (const InputFile& part : tables) {
    for (ReportTable table(part); table.next_row();) {
      if (const std::optional<Timestamp> time = table.time())
        lines.try_emplace(clock.timestamp_of(*time), table.line());
    }
  }
  WindSeries series{{file}};
  for (const auto& [timestamp_s, line] : lines) {
    series.grids.push_back(static_cast<int>(series.lines.size()));
    add_row(series, timestamp_s, line);
  }
  // Stations report at different minutes, so the last step says nothing of how long the last reports hold.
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
      refuse_file(file, " has no station with a wind at ", format_timestamp(timestamp_s),
                  "; fill one in, or choose another time");
  }
  return reporting;
}

}  // namespace burnscape
