#include "io/tables/time_columns.hpp"

#include <cmath>

namespace burnscape {
namespace {

/// Finds a column by the letters of its name, which a time zone may follow, as in "Date/Time (LST)".
ColumnIndex find_named(const Header& header, std::initializer_list<std::string_view> names) {
  std::vector<std::string> headings = header.names();
  std::ranges::transform(headings, headings.begin(), squeezed_name);
  for (const std::string_view name : names) {
    for (const char* clock : {"", "lst", "local", "utc", "gmt"}) {
      const auto found = std::ranges::find(headings, fmt::format("{}{}", name, clock));
      if (found != headings.end()) return found - headings.begin();
    }
  }
  return std::nullopt;
}

std::optional<int> hour_in(std::string_view text) {
  const double hour = parse_number(text).value_or(-1);
  return hour >= 0 && hour <= 24 && hour == std::floor(hour) ? std::optional(static_cast<int>(hour))
                                                             : std::nullopt;
}

}  // namespace

TimeColumns::Columns TimeColumns::columns_in(const Header& header) {
  const auto find = [&](std::initializer_list<std::string_view> names) { return find_named(header, names); };
  Columns columns{.date = find({"timestamp", "datetime", "localdate", "utcdate", "validtime", "valid"}),
                  .zone = find({"timezone", "tz", "tmzn"})};
  if (columns.date) return columns;
  columns.clock = find({"time", "hour", "hr", "hh", "hhmm"});
  columns.minute = find({"minute", "min"});
  // Prometheus names its date column HOURLY.
  columns.date = find({"date", "hourly"});
  if (columns.date) return columns;
  columns.date = find({"year", "yr", "yyyy"});
  columns.month = find({"month", "mon", "mth", "mo", "mm"});
  columns.day = find({"day", "dy", "dd"});
  if (columns.date && columns.month && columns.day) return columns;
  return {.date = find({"time"}), .zone = columns.zone};
}

bool TimeColumns::are_in(const Header& header) { return columns_in(header).date.has_value(); }

TimeColumns::TimeColumns(const Table& table, DayOrder usual_order)
    : TimeColumns(table, columns_in(table.header()), usual_order) {}

TimeColumns::TimeColumns(const Table& table, std::size_t timestamps, DayOrder usual_order)
    : TimeColumns(table, {.date = timestamps}, usual_order) {}

TimeColumns::TimeColumns(Table table, Columns columns, DayOrder usual_order)
    : columns_(columns), counts_hours_(columns.clock.has_value()) {
  for (const ColumnIndex column : {columns.date, columns.clock}) {
    const std::string heading = column ? squeezed_name(table.header().names()[*column]) : "";
    is_utc_ = is_utc_ || heading.find("utc") != std::string::npos || heading.ends_with("gmt");
  }
  for (bool knows_order = columns.month.has_value(); (!knows_order || counts_hours_) && table.next_row();) {
    if (is_blank(table)) continue;
    if (columns.clock && !hour_in(table.text(*columns.clock))) counts_hours_ = false;
    if (knows_order) continue;
    const std::string_view date = table.text(columns.date.value_or(0));
    const bool day_first = parse_timestamp(date, DayOrder::day_first).has_value();
    if (day_first != parse_timestamp(date, DayOrder::month_first).has_value())
      order_ = day_first ? DayOrder::day_first : DayOrder::month_first;
    knows_order = order_ != DayOrder::unknown || parse_number(date.substr(0, 4)) >= 1000;
  }
  if (order_ == DayOrder::unknown) order_ = usual_order;
}

std::vector<ColumnIndex> TimeColumns::used() const {
  return {columns_.date, columns_.month, columns_.day, columns_.clock, columns_.minute, columns_.zone};
}

std::string TimeColumns::clock_text(const Table& table) const {
  const std::string_view clock = table.text(columns_.clock.value_or(0));
  if (counts_hours_) {
    const int minute = columns_.minute ? static_cast<int>(table.number(*columns_.minute, 0, 59)) : 0;
    return format_clock(hour_in(clock).value_or(0) * units::hour + minute * units::minute);
  }
  const std::optional<double> clock_s = parse_clock(clock);
  if (clock_s) return format_clock(*clock_s);
  // A time of day may end in a time zone, which only `parse_timestamp` reads.
  if (!parse_timestamp(fmt::format("2000-01-01 {}", clock)) || clock.empty())
    table.reject(columns_.clock.value_or(0), "write a time of day, as in 14:00");
  return std::string(clock);
}

std::string TimeColumns::text_in(const Table& table) const {
  std::string text(table.text(columns_.date.value_or(0)));
  if (columns_.month && columns_.day)
    text += fmt::format("-{}-{}", table.text(*columns_.month), table.text(*columns_.day));
  if (!columns_.clock) return text;
  // A spreadsheet adds midnight to a bare date, which must go before the real time of day is added.
  if (const std::optional<Timestamp> date = parse_timestamp(text, order_);
      date && std::fmod(date->wall_s, units::day) == 0)
    text = format_timestamp(date->wall_s).substr(0, 10);
  return text + " " + clock_text(table);
}

Timestamp TimeColumns::read(const Table& table) const {
  const std::string text = text_in(table);
  std::optional<Timestamp> time = parse_timestamp(text, order_);
  if (!time) table.reject(columns_.date.value_or(0), timestamp_advice(text));
  if (!time->zone_s && is_utc_) time->zone_s = 0;
  if (time->zone_s || !columns_.zone) return *time;
  const std::string zone = lower_case(table.text(*columns_.zone));
  time->zone_s = parse_zone(zone);
  if (!time->zone_s && !zone.empty() && zone != "lst" && zone != "local")
    table.reject(*columns_.zone,
                 "write an offset such as -07:00, or remove the column to keep the case's clock");
  return *time;
}

}  // namespace burnscape
