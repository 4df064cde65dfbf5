#include "base/calendar.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <regex>

#include "base/text.hpp"
#include "base/units.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_timestamp_length = 60;

int integer_of(const std::string& digits) { return static_cast<int>(parse_number(digits).value_or(0)); }

std::optional<double> parse_date(const std::string& first, const std::string& second,
                                 const std::string& third, DayOrder order) {
  const int named = month_named(second);
  if (first.size() == 4 && integer_of(first) > 0)
    return midnight_of(integer_of(first), named > 0 ? named : integer_of(second), integer_of(third));
  if (third.size() != 4) return std::nullopt;
  if (named > 0) return midnight_of(integer_of(third), named, integer_of(first));
  if (month_named(first) > 0) return midnight_of(integer_of(third), month_named(first), integer_of(second));
  const std::optional<double> day_first =
      midnight_of(integer_of(third), integer_of(second), integer_of(first));
  const std::optional<double> month_first =
      midnight_of(integer_of(third), integer_of(first), integer_of(second));
  if (order != DayOrder::unknown) return order == DayOrder::day_first ? day_first : month_first;
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

std::string two_digits(std::int64_t number) { return concat(number < 10 ? "0" : "", number); }

}  // namespace

std::optional<double> midnight_of(int year, int month, int day) {
  if (year < 1000 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return units::day * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> parse_clock(std::string_view text) {
  static const std::regex separated(
      R"((\d\d?)(?:[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?= ?[ap])) ?(?:([ap])\.?m\.?)?)");
  static const std::regex packed(R"((\d{1,4})(?:\.0*)?)");
  const std::string clock = lower_case(trimmed(text.substr(0, max_timestamp_length)));
  std::smatch parts;
  std::array<int, 3> time{};
  if (std::regex_match(clock, parts, packed)) {
    time = {integer_of(parts[1]) / 100, integer_of(parts[1]) % 100};
  } else if (std::regex_match(clock, parts, separated) && (!parts[4].matched || integer_of(parts[1]) <= 12)) {
    time = {integer_of(parts[1]), integer_of(parts[2]), integer_of(parts[3])};
    if (parts[4].matched) time[0] = time[0] % 12 + (parts[4] == "p" ? 12 : 0);
  } else {
    return std::nullopt;
  }
  const double seconds = time[0] * units::hour + time[1] * units::minute + time[2];
  return time[1] < 60 && time[2] < 60 && seconds <= units::day ? std::optional(seconds) : std::nullopt;
}

std::optional<double> parse_zone(std::string_view text) {
  // CST and AST are North America's, and BST is Britain's.
  static const std::map<std::string, double> hours_of{
      {"z", 0},     {"utc", 0},   {"gmt", 0},    {"hst", -10},   {"akst", -9}, {"akdt", -8}, {"pst", -8},
      {"pdt", -7},  {"mst", -7},  {"mdt", -6},   {"cst", -6},    {"cdt", -5},  {"est", -5},  {"edt", -4},
      {"ast", -4},  {"adt", -3},  {"nst", -3.5}, {"ndt", -2.5},  {"wet", 0},   {"west", 1},  {"bst", 1},
      {"cet", 1},   {"cest", 2},  {"eet", 2},    {"eest", 3},    {"sast", 2},  {"awst", 8},  {"aest", 10},
      {"aedt", 11}, {"nzst", 12}, {"acst", 9.5}, {"acdt", 10.5}, {"nzdt", 13}};
  static const std::regex offset(R"((?:utc|gmt)? ?([-+])(\d\d?)(?::?([0-5]\d))?)");
  const std::string zone = lower_case(trimmed(text.substr(0, max_timestamp_length)));
  if (const auto named = hours_of.find(zone); named != hours_of.end()) return named->second * units::hour;
  std::smatch parts;
  if (!std::regex_match(zone, parts, offset) || integer_of(parts[2]) > 14) return std::nullopt;
  return (parts[1] == "-" ? -1 : 1) *
         (integer_of(parts[2]) * units::hour + integer_of(parts[3]) * units::minute);
}

std::optional<Timestamp> parse_timestamp(std::string_view text, DayOrder order) {
  // A time of day needs 3 characters, as 1 or 2 could be hours or minutes. LST means the case's own clock.
  static const std::regex form(
      R"((\d+|[a-z]+)[-/. ]+(\d+|[a-z]+)[-/., ]+(\d+))"
      R"((?:[t, ]+(\d.{2,}?) ?(?:lst|(z|[a-z]{2,3}t|(?:utc|gmt)?(?: ?[-+][\d:]+)?)))?)");
  static const std::regex packed(R"((\d{4})(\d\d)(\d\d)[t ]?(\d\d)(\d\d)(?:\d\d)?(z?))");
  std::string timestamp = lower_case(trimmed(text));
  if (timestamp.size() > max_timestamp_length) return std::nullopt;
  std::smatch parts;
  if (std::regex_match(timestamp, parts, packed)) timestamp = parts.format("$1-$2-$3 $4:$5$6");
  if (!std::regex_match(timestamp, parts, form)) return std::nullopt;
  const std::optional<double> midnight = parse_date(parts[1], parts[2], parts[3], order);
  const std::optional<double> clock = parts[4].matched ? parse_clock(parts[4].str()) : 0;
  const std::optional<double> zone_s = parse_zone(parts[5].str());
  if (!midnight || !clock || (parts[5].length() > 0 && !zone_s)) return std::nullopt;
  return Timestamp{*midnight + *clock, zone_s};
}

std::string timestamp_advice(std::string_view text) {
  const bool two_ways =
      parse_timestamp(text, DayOrder::day_first) && parse_timestamp(text, DayOrder::month_first);
  return concat(two_ways ? "its day and month could be either way round, so " : "",
                "write a date and time as in 2013-04-26 12:00, or with a zone as in 2013-04-26 12:00-06:00");
}

std::string format_clock(double clock_s) {
  const std::int64_t seconds = std::llround(clock_s);
  return concat(two_digits(seconds / 3600), ":", two_digits(seconds / 60 % 60),
                seconds % 60 != 0 ? ":" + two_digits(seconds % 60) : "");
}

std::string format_timestamp(double timestamp_s) {
  const double rounded_s = std::round(timestamp_s);
  return format_date(date_at(rounded_s)) + " " + format_clock(rounded_s - units::day * date_at(rounded_s));
}

std::string format_zone(double zone_s) {
  return zone_s == 0 ? "UTC" : concat(zone_s > 0 ? "UTC+" : "UTC", zone_s / units::hour);
}

int year_of(double timestamp_s) { return date_of(date_at(timestamp_s)).year; }

int month_named(const std::string& word) {
  constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
  for (int month = 0; month < 12; ++month) {
    if (word.size() >= 3 && names[month].starts_with(word)) return month + 1;
  }
  return 0;
}

int date_at(double timestamp_s) { return static_cast<int>(std::floor(timestamp_s / units::day)); }

CivilDate date_of(int date) {
  const std::chrono::year_month_day civil = std::chrono::sys_days(std::chrono::days(date));
  return {static_cast<int>(civil.year()), static_cast<int>(static_cast<unsigned>(civil.month())),
          static_cast<int>(static_cast<unsigned>(civil.day()))};
}

std::string format_date(int date) {
  const CivilDate civil = date_of(date);
  return concat(civil.year, "-", two_digits(civil.month), "-", two_digits(civil.day));
}

int day_of_year(int date) { return date + 1 - date_at(midnight_of(date_of(date).year, 1, 1).value_or(0)); }

int season_day_of(CivilDate date) {
  constexpr std::array days_before{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  return days_before[date.month - 1] + (date.month == 2 ? std::min(date.day, 28) : date.day) - 1;
}

double round_interval_s(double duration_s, int max_parts) {
  for (const double minutes : {10, 30, 60, 120, 180, 360, 720, 1440, 7 * 1440}) {
    if (duration_s <= max_parts * minutes * units::minute) return minutes * units::minute;
  }
  return 31 * units::day;
}

std::vector<double> times_within(double duration_s, double interval_s) {
  std::vector<double> times_s;
  for (int step = 1; step * interval_s < duration_s; ++step) times_s.push_back(step * interval_s);
  times_s.push_back(duration_s);
  return times_s;
}

}  // namespace burnscape
