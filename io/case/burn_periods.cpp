#include "io/case/burn_periods.hpp"

#include <regex>

namespace burnscape {
namespace {

std::optional<BurnPeriod> parse_hours(const std::string& written) {
  static const std::regex form("(.{3,12}?) *(?:-|–|—|to) *(.{3,12})");
  const std::string text = lower_case(written.substr(0, 40));
  std::smatch parts;
  const bool has_two = std::regex_match(text, parts, form);
  const std::optional<double> begin_s = has_two ? parse_clock(parts[1].str()) : std::nullopt;
  const std::optional<double> end_s = has_two ? parse_clock(parts[2].str()) : std::nullopt;
  if (!begin_s || !end_s || begin_s == end_s) return std::nullopt;
  return BurnPeriod{*begin_s, *end_s};
}

BurnPeriod read_dated_hours(const Setting& item) {
  const std::string text = item.text().substr(0, 80);
  for (std::size_t blank = text.find(' '); blank != std::string::npos; blank = text.find(' ', blank + 1)) {
    const std::optional<Timestamp> day = parse_timestamp(text.substr(0, blank));
    const std::optional<BurnPeriod> hours = day ? parse_hours(text.substr(blank + 1)) : std::nullopt;
    if (day && hours)
      return {day->wall_s + hours->begin_s,
              day->wall_s + hours->end_s + (hours->end_s < hours->begin_s ? units::day : 0)};
  }
  item.reject("write a date and two different times of day, as in 2013-06-19 10:00-20:00");
}

}  // namespace

void read_burn_periods(const Setting& setting, Weather& weather) {
  if (!setting.is_list()) {
    weather.burn_period = parse_hours(setting.text());
    if (!weather.burn_period) setting.reject("write two different times of day, as in 10:00-20:00");
    return;
  }
  std::vector<BurnPeriod>& dated = weather.dated_burn_periods;
  for (const Setting& item : setting.items()) {
    const BurnPeriod period = read_dated_hours(item);
    if (!dated.empty() && period.begin_s < dated.back().end_s)
      item.reject("list the periods in order, without overlap");
    dated.push_back(period);
  }
  if (dated.empty()) setting.reject("list at least one period, as in [2013-06-19 10:00-20:00]");
}

Binding::Value print_burn_periods(const Weather& weather) {
  if (const std::optional<BurnPeriod> day = weather.burn_period)
    return format_clock(day->begin_s) + "-" + format_clock(day->end_s);
  std::vector<std::string> items;
  for (const BurnPeriod period : weather.dated_burn_periods) {
    const double end_s = period.end_s - units::day * (std::ceil(period.end_s / units::day) - 1);
    items.push_back(format_timestamp(period.begin_s) + "-" + format_clock(end_s));
  }
  return items.empty() ? Binding::Value() : Binding::Value(items);
}

}  // namespace burnscape
