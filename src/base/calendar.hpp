#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Every `timestamp_s` is in seconds since 1970 on the case's clock, whose zone `CaseClock` keeps.
namespace burnscape {

/// Says whether the day or the month comes first in a date such as 04/05/2013.
enum class DayOrder { unknown, day_first, month_first };

/// Returns the timestamp at which a date begins, or nothing if there is no such date.
std::optional<double> midnight_of(int year, int month, int day);

/// Returns the seconds since midnight, up to 24:00, from "14:30", "2:30 PM", "1430" or "400".
std::optional<double> parse_clock(std::string_view text);

/// A Timestamp is a date and time as a file gives it, before conversion to the case's clock.
struct Timestamp {
  double wall_s = 0;             ///< Seconds since 1970 on the writer's own clock.
  std::optional<double> zone_s;  ///< How far that clock is ahead of UTC, if the text says.
};

/// Returns the seconds ahead of UTC, from "Z", "UTC", "-07:00", "GMT+2" or an abbreviation such as "PDT".
std::optional<double> parse_zone(std::string_view text);

/// Reads "2013-04-26 12:00", "26.04.2013 12:00 CEST", "Apr 26, 2013 2:00 PM" and similar forms. Returns
/// nothing for other text, and for a date whose day and month could be read either way round.
std::optional<Timestamp> parse_timestamp(std::string_view text, DayOrder order = DayOrder::unknown);
/// Returns the advice for an error message about text that `parse_timestamp` rejected.
std::string timestamp_advice(std::string_view text);

/// These format a time as "2013-04-26 12:00" and as "12:00". Seconds are added unless they are 0.
std::string format_timestamp(double timestamp_s);
std::string format_clock(double clock_s);
/// Formats an offset from UTC as "UTC", "UTC-7" or "UTC+5.5".
std::string format_zone(double zone_s);
int year_of(double timestamp_s);
/// Returns 1 to 12 for an English month's name in lower case, or at least its first three letters, and
/// otherwise 0.
int month_named(const std::string& word);

/// A `date` counts days from 1 January 1970.
int date_at(double timestamp_s);
struct CivilDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};
CivilDate date_of(int date);
/// Formats a date as "2013-04-26".
std::string format_date(int date);
/// Returns 1 for 1 January.
int day_of_year(int date);

/// A season is a calendar year without a leap day. Its days count from 0, and so are also the dates of 1970.
inline constexpr int days_in_season = 365;
/// These give 29 February the day of the 28th.
int season_day_of(CivilDate date);
inline int season_day_of(int date) { return season_day_of(date_of(date)); }

/// Returns the shortest round interval (10 min to 31 days) that cuts a duration into `max_parts` or fewer.
double round_interval_s(double duration_s, int max_parts);
/// Returns the multiples of an interval that are below a duration, and then the duration itself.
std::vector<double> times_within(double duration_s, double interval_s);

}  // namespace burnscape
