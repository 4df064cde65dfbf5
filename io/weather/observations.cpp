#include "io/weather/observations.hpp"

#include <cmath>

#include "io/weather/moisture_file.hpp"
#include "io/weather/timetable.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

/// A Member returns the address of one quantity in a row, or null if the stream lacks that quantity.
using Member = std::function<double*(StreamRow&)>;

/// Fills the missing values of one quantity, and returns false if it was never observed. Only rows for which
/// `is_missed` is true bring a warning or a gap: a calm, for example, needs no direction.
bool fill(WeatherStream& stream, const std::string& quantity, const Member& member,
          const std::function<bool(std::size_t)>& is_missed, std::vector<Timetable::Gap>& gaps,
          Observer& observer) {
  std::vector<StreamRow>& rows = stream.rows;
  if (member(rows.front()) == nullptr) return true;
  const auto first = std::ranges::find_if(rows, [&](StreamRow& row) { return !std::isnan(*member(row)); });
  if (first == rows.end()) return false;
  std::size_t last = first - rows.begin();
  std::vector<int> lines;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    double& value = *member(rows[row]);
    if (!std::isnan(value)) {
      last = row;
      continue;
    }
    value = *member(rows[last]);
    if (!is_missed(row)) continue;
    lines.push_back(stream.lines[row]);
    const double end_s = row + 1 < rows.size() ? stream.timestamps_s[row + 1] : stream.end_s();
    if (std::fabs(stream.timestamps_s[row] - stream.timestamps_s[last]) <= longest_bridge_s) continue;
    if (gaps.empty() || gaps.back().end_s != stream.timestamps_s[row])
      gaps.push_back({stream.timestamps_s[row], end_s, stream.lines[row], quantity});
    gaps.back().end_s = end_s;
  }
  if (!lines.empty())
    observer.warn(fmt::format("{}:{}: {} is missing ({}), and the last that was observed holds",
                              stream.file.path, lines.front(), quantity,
                              counted(std::ssize(lines), "such row")));
  return true;
}

void fill_missing_values(WeatherStream& stream, const std::vector<Observation>& observed,
                         Observer& observer) {
  const auto always = [](std::size_t /*row*/) { return true; };
  const auto require = [&](const std::string& quantity, const Member& member,
                           const std::function<bool(std::size_t)>& is_missed) {
    if (fill(stream, quantity, member, is_missed, stream.gaps, observer)) return;
    for (std::size_t row = 0; row < stream.rows.size(); ++row) {
      if (is_missed(row) || observed[row].has_variable_wind)
        throw FileError(stream.file,
                        ":{}: {} is missing, in this and every row; fill the column in, or remove it",
                        stream.lines[row], quantity);
      *member(stream.rows[row]) = 0;
    }
  };
  require("the wind speed", [](StreamRow& row) { return &row.wind_speed_ms; }, always);
  require(
      "the wind direction", [](StreamRow& row) { return &row.wind_from_deg; },
      [&](std::size_t row) {
        return stream.rows[row].wind_speed_ms > 0 && !observed[row].has_variable_wind;
      });
  for (const MoistureClass& kind : moisture_classes)
    require(kind.name, [&](StreamRow& row) { return &(row.moisture.*kind.member); }, always);
  // Gaps in temperature and humidity stop only the conditioning of fuels.
  for (const auto& [quantity, member] :
       {std::pair("the temperature", &AirState::temperature_c), {"the humidity", &AirState::humidity_pct}}) {
    const Member value_in = [of = member](StreamRow& row) {
      std::optional<double>& value = row.air.*of;
      return value ? &*value : nullptr;
    };
    if (fill(stream, quantity, value_in, always, stream.air_gaps, observer)) continue;
    for (StreamRow& row : stream.rows) (row.air.*member).reset();
  }
}

void warn_of_unlikely_values(const WeatherStream& stream, Observer& observer) {
  const auto warn_of = [&](const char* what, auto is_unlikely) {
    const auto first = std::ranges::find_if(stream.rows, is_unlikely);
    if (first == stream.rows.end()) return;
    observer.warn(fmt::format("{}:{}: {} is unlikely ({}); check the units", stream.file.path,
                              stream.lines[first - stream.rows.begin()], what,
                              counted(std::ranges::count_if(stream.rows, is_unlikely), "such row")));
  };
  warn_of("a wind above 150 km/h",
          [](const StreamRow& row) { return row.wind_speed_ms > 150 * units::km_per_hour; });
  warn_of("a humidity below 1%", [](const StreamRow& row) { return row.air.humidity_pct.value_or(1) < 1; });
}

}  // namespace

std::optional<double> rain_or_cloud(std::string_view text, double factor, double highest) {
  if (is_among(text, {"t", "trace"})) return 0;
  const double value = is_missing_mark(text) ? -1 : factor * parse_number(text, true).value_or(-1);
  return value >= 0 && value <= highest ? std::optional(value) : std::nullopt;
}

WeatherStream stream_of(Observations observations, CaseClock& clock, Observer& observer) {
  WeatherStream stream = std::move(observations.stream);
  std::vector<Observation>& rows = observations.rows;
  if (rows.empty()) throw FileError(stream.file, " has no rows of weather; add one for each hour");
  const auto timestamp_of = [&](const Observation& row) { return clock.timestamp_of(row.time); };
  // Some services list the newest row first.
  if (rows.size() > 2 && std::ranges::adjacent_find(rows, std::less_equal<>(), timestamp_of) == rows.end())
    std::ranges::reverse(rows);
  for (const Observation& row : rows) {
    add_row(stream, timestamp_of(row), row.line);
    stream.rows.push_back(row.weather);
    // A calm's direction means nothing, so it is hidden while gaps are filled, and restored below.
    if (row.weather.wind_speed_ms == 0) stream.rows.back().wind_from_deg = unobserved;
  }
  fill_missing_values(stream, rows, observer);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const StreamRow& written = rows[row].weather;
    if (written.wind_speed_ms == 0)
      stream.rows[row].wind_from_deg = std::isnan(written.wind_from_deg) ? 0 : written.wind_from_deg;
  }
  warn_of_unlikely_values(stream, observer);
  warn_of_uneven_steps(stream, observer);
  return stream;
}

}  // namespace burnscape
