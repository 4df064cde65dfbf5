#pragma once

#include "base/observer.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Refuses a row that is not later than the one before.
void add_row(Timetable& table, double timestamp_s, int line);

/// A step far from the usual one is often a lost row, or 0003 typed for 0300.
void warn_of_uneven_steps(const Timetable& table, Observer& observer);

/// A time in one of FARSITE's files that have no years.
struct YearlessTime {
  int line = 0;
  int month = 0;
  int day = 0;
  double clock_s = 0;
};

/// Returns the moment of each time. The first is put in the year that brings it nearest before a fire's
/// start.
std::vector<double> place_in_years(std::span<const YearlessTime> times, std::optional<double> start_s,
                                   const InputFile& file);

/// Refuses a table that does not last from a fire's start to its end, or has a gap between them.
void require_cover(const Timetable& table, double start_s, double duration_s);

}  // namespace burnscape
