#include "io/weather/spread_day_tables.hpp"

#include "io/tables/time_columns.hpp"
#include "io/weather/code_columns.hpp"
#include "io/weather/observations.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

/// StratumColumns read the season and the zone of a table's rows.
struct StratumColumns {
  explicit StratumColumns(const Header& header)
      : season(CodeColumns::find(header, {"season"})),
        zone(CodeColumns::find(header, {"zone", "wxzone", "weatherzone", "firezone"})) {}

  [[nodiscard]] Stratum read(const Table& table, SpreadDays& days) const {
    const auto is_stated = [&](std::size_t column) { return !is_among(table.text(column), {"", "all"}); };
    Stratum row;
    if (season && is_stated(*season)) row.season = season_numbered(table.text(*season), days);
    if (zone && is_stated(*zone)) row.zone = table.whole_number(*zone);
    return row;
  }

  ColumnIndex season;
  ColumnIndex zone;
};

}  // namespace

int season_numbered(std::string_view name, SpreadDays& days) {
  constexpr std::size_t max_season_names = 100;
  std::vector<std::string>& names = days.season_names;
  const std::string own = lower_case(name);
  if (std::ranges::count(names, own) == 0) names.push_back(own);
  if (names.size() > max_season_names)
    throw FileError(days.file,
                    " has more than {} seasons; its column season should hold names such as spring",
                    max_season_names);
  return static_cast<int>(std::ranges::find(names, own) - names.begin());
}

void read_weather_days(SpreadDays& days) {
  Table table(
      days.file, [](const Header& header) { return CodeColumns(header).used().front().has_value(); },
      "the columns ws, wd, ffmc and bui");
  const Header& header = table.header();
  const std::optional<WeatherColumn> speed = find_column(Quantity::wind_speed, table, {});
  const std::optional<WeatherColumn> from = find_column(Quantity::wind_from, table, {});
  if (!speed || !from) throw FileError(days.file, " has no wind; add the columns ws, in km/h, and wd");
  const CodeColumns codes(header);
  const StratumColumns strata(header);
  const ColumnIndex curing = header.find({"curing"});
  const ColumnIndex green_up = CodeColumns::find(header, {"greenup"});
  const ColumnIndex day = CodeColumns::find(header, {"dj", "julianday", "dayofyear"});
  std::optional<TimeColumns> dates;
  if (const ColumnIndex date = header.find({"date"})) dates.emplace(table, *date);
  while (table.next_row()) {
    table.refuse_totals();
    WeatherDay& row = days.weather.emplace_back(WeatherDay{strata.read(table, days)});
    row.weather.wind_speed_ms =
        speed->factor * table.number(speed->index, 0, fastest_wind_ms / speed->factor);
    row.weather.wind_from_deg = from->factor * table.direction_deg(from->index);
    FireCodes& own = row.weather.codes = codes.read(table);
    if (own.ffmc == inherited || own.bui == inherited)
      throw FileError(days.file, ":{}: the row lacks a code; give it ffmc, and bui or both dmc and dc",
                      table.line());
    if (curing) own.curing = units::percent * table.number(*curing, 0, 100);
    if (green_up) {
      const std::optional<double> number = parse_number(table.text(*green_up), true);
      const bool is_green = number == 1 || is_among(table.text(*green_up), {"true", "yes"});
      if (!is_green && number != 0 && !is_among(table.text(*green_up), {"false", "no"}))
        table.reject(*green_up, "write 1 or 0");
      own.green_up = is_green ? 1 : 0;
    }
    if (dates) own.day_of_year = day_of_year(date_at(dates->read(table).wall_s));
    if (day) own.day_of_year = table.number(*day, 1, 366);
  }
  if (days.weather.empty())
    throw FileError(days.file, " has no rows of weather; add one for each day on which fires spread");
}

std::vector<Frequency> read_frequencies(const InputFile& file, FrequencyKind kind, SpreadDays& days) {
  const auto weight_in = [](const Header& header) {
    return CodeColumns::find(header, {"weight", "relativefrequency", "relativelikelihood", "percent", "pct",
                                      "probability", "frequency"});
  };
  const auto value_in = [kind](const Header& header) {
    if (kind == FrequencyKind::seasons) return StratumColumns(header).season;
    return kind == FrequencyKind::spread_days
               ? CodeColumns::find(header, {"days", "spreaddays", "spevdays", "value"})
               : CodeColumns::find(header, {"hours", "burnhours", "burninghours", "value"});
  };
  constexpr std::array wanted{"the columns season and weight", "the columns days and weight",
                              "the columns hours and weight"};
  Table table(
      file, [&](const Header& header) { return weight_in(header) && value_in(header); },
      wanted.at(static_cast<int>(kind)));
  const StratumColumns strata(table.header());
  const std::size_t value = value_in(table.header()).value_or(0);
  std::vector<Frequency> rows;
  while (table.next_row()) {
    table.refuse_totals();
    Frequency& row = rows.emplace_back(
        Frequency{strata.read(table, days), 0, table.number(weight_in(table.header()).value_or(0), 0, 1e15)});
    if (kind == FrequencyKind::burn_hours) row.value = table.number(value, 0, 24);
    if (kind != FrequencyKind::spread_days) continue;
    row.value = table.whole_number(value);
    if (row.value < 1 || row.value > max_spread_days)
      table.reject(value, fmt::format("use 1 to {} days", max_spread_days));
  }
  if (rows.empty()) throw FileError(file, " has no rows under its header; add some");
  return rows;
}

}  // namespace burnscape
