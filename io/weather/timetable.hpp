#pragma once

#include "base/observer.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Appends a row's time. Throws FileError unless it is later than the row before.
void add_row(Timetable& table, double timestamp_s, int line);

/// Warns of a time step far from the median, which is often a lost row, or 0003 typed for 0300.
void warn_of_uneven_steps(const Timetable& table, Observer& observer);

inline constexpr int any_leap_year = 2000;

/// A YearlessTime is the time of a row in FARSITE's .wnd or .atm, which state no years.
struct YearlessTime {
  int line = 0;
  int month = 0;
  int day = 0;
  double clock_s = 0;
};

/// Returns each time's timestamp. The first is in the year of `start_s`, or in the year before if it would
/// otherwise be over half a year later. The year advances where the month falls by over six.
std::vector<double> place_in_years(std::span<const YearlessTime> times, std::optional<double> start_s,
                                   const InputFile& file);

/// Throws FileError unless a timetable covers a fire from its start to its end, without a gap.
void require_cover(const Timetable& table, double start_s, double duration_s);

}  // namespace burnscape
