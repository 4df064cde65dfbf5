#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A moment is the seconds since 1970 on the case's clock, which `CaseClock` keeps.
namespace burnscape {

/// Which comes first in a date such as 04/05/2013.
enum class DayOrder { unknown, day_first, month_first };

/// Nothing for a day that the calendar lacks.
std::optional<double> midnight_of(int year, int month, int day);

/// Seconds since midnight, up to 24:00, from "14:30", "2:30 PM", "1430" or "400".
std::optional<double> parse_clock(std::string_view text);

/// A date and time as it is written.
struct Timestamp {
  double wall_s = 0;             ///< Seconds since 1970 on the writer's own clock.
  std::optional<double> zone_s;  ///< How far that clock is ahead of UTC, if the text says.
};

/// Returns the seconds ahead of UTC, from "Z", "UTC", "-07:00", "GMT+2" or an abbreviation such as "PDT".
std::optional<double> parse_zone(std::string_view text);

/// Reads "2013-04-26 12:00", "26.04.2013 12:00 CEST", "Apr 26, 2013 2:00 PM" and their kin. Gives nothing
/// also for a date that could be read two ways.
std::optional<Timestamp> parse_timestamp(std::string_view text, DayOrder order = DayOrder::unknown);
/// What to tell whoever wrote a text that is no moment.
std::string timestamp_advice(std::string_view text);

/// "2013-04-26 12:00", with the seconds if there are any.
std::string format_timestamp(double timestamp_s);
std::string format_clock(double clock_s);
/// "UTC", "UTC-7" or "UTC+5.5".
std::string format_zone(double zone_s);

int year_of(double timestamp_s);

/// The shortest interval that people count in, of which a duration holds no more than so many.
double round_interval_s(double duration_s, int most);
/// The multiples of an interval that are below a duration, and then the duration.
std::vector<double> times_within(double duration_s, double interval_s);

}  // namespace burnscape
