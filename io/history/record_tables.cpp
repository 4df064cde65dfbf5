#include "io/history/record_tables.hpp"

#include <fmt/ranges.h>

#include "io/tables/fire_sizes.hpp"
#include "io/tables/time_columns.hpp"
#include "io/weather/moisture_file.hpp"
#include "io/weather/weather_columns.hpp"

namespace burnscape {
namespace {

std::size_t index_column_of(const Table& table, const std::string& wanted) {
  const std::vector<std::string>& names = table.header().names();
  const std::string name = wanted.empty() ? "erc" : squeezed_name(wanted);
  std::vector<std::size_t> near;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (squeezed_name(names[column]) == name) return column;
    if (wanted.empty() && names[column].starts_with("erc")) near.push_back(column);
  }
  if (near.size() == 1) return near.front();
  throw FileError(table.file(), " has no {}; name one of {}, as in `index: {{file: FILE, column: NAME}}`",
                  wanted.empty() ? "single column of ERC" : "column " + wanted, fmt::join(names, ", "));
}

int date_in_row(const Table& table, const TimeColumns& times) {
  const double time_s = times.read(table).wall_s;
  if (year_of(time_s) < first_record_year || year_of(time_s) > last_record_year)
    table.reject(times.used().front().value_or(0),
                 fmt::format("use the years {} to {}", first_record_year, last_record_year));
  return date_at(time_s);
}

/// The names are those of FPA-FOD, MTBS, CAL FIRE and Canada's national database.
ColumnIndex ignition_date_column(const Header& header) {
  return header.find({"discovery_date", "ig_date", "alarm_date", "rep_date", "start_date", "ignition_date"});
}

}  // namespace

std::vector<DangerDay> read_index_file(const InputFile& file, const std::string& column) {
  Table table(
      file, [](const Header& header) { return TimeColumns::are_in(header) && header.names().size() > 1; },
      "the columns date and erc");
  const std::size_t index = index_column_of(table, column);
  const TimeColumns times(table);
  const bool has_moistures = std::ranges::all_of(moisture_classes, [&](const MoistureClass& kind) {
    return column_of(kind, table.header()).has_value();
  });
  std::vector<DangerDay> days;
  while (table.next_row()) {
    if (is_missing_mark(table.text(index))) continue;
    DangerDay& day = days.emplace_back(DangerDay{date_in_row(table, times), table.number(index, 0, 1e4)});
    for (const MoistureClass& kind :
         std::span(moisture_classes).first(has_moistures ? moisture_classes.size() : 0))
      day.moisture.*kind.member =
          units::percent * table.number(column_of(kind, table.header()).value_or(0), 0.1, kind.highest_pct);
  }
  if (days.empty()) throw FileError(file, " has no day with a value of {}", table.header().names()[index]);
  std::ranges::sort(days, {}, &DangerDay::date);
  if (const auto twice = std::ranges::adjacent_find(days, {}, &DangerDay::date); twice != days.end())
    throw FileError(file, " has two rows for {}; keep one a day, of one station", format_date(twice->date));
  return days;
}

void read_past_fires(const InputFile& file, double large_fire_m2, ZoneRecord& record) {
  const auto is_header = [](const Header& header) {
    return area_column(header) && (ignition_date_column(header) || TimeColumns::are_in(header));
  };
  Table table(file, is_header,
              "the columns date and area_ha (or acres), or FPA-FOD's discovery_date and fire_size");
  const auto [size, unit_m2] = area_column(table.header()).value_or(std::pair(0, 1));
  const ColumnIndex named = ignition_date_column(table.header());
  const bool is_american = table.header().find({"fire_size"}).has_value();
  const TimeColumns times =
      named ? TimeColumns(table, *named, is_american ? DayOrder::month_first : DayOrder::unknown)
            : TimeColumns(table);
  double largest_m2 = -1;
  while (table.next_row()) {
    table.refuse_totals();
    const int date = date_in_row(table, times);
    const std::int64_t year = date_of(date).year;
    Range& years = record.fire_years;
    years = years.size() == 0 ? Range{year, year + 1}
                              : Range{std::min(years.begin, year), std::max(years.end, year + 1)};
    const double area_m2 = table.number(size, 0, 1e9) * unit_m2;
    largest_m2 = std::max(largest_m2, area_m2);
    if (area_m2 >= large_fire_m2 * (1 - 1e-8)) record.large_fires.push_back({date, area_m2 / units::hectare});
  }
  if (largest_m2 < 0) throw FileError(file, " has no fire; add a row for each");
  if (record.large_fires.empty())
    throw FileError(
        file, " has no large fire: the largest is {:.4g} ha, and history.large_fire is {:.4g} ha; lower that",
        largest_m2 / units::hectare, large_fire_m2 / units::hectare);
  std::ranges::sort(record.large_fires, {},
                    [](const PastFire& fire) { return std::pair(fire.date, fire.area_ha); });
}

}  // namespace burnscape
