#pragma once

#include "core/progress.hpp"
#include "core/weather.hpp"

namespace burnscape {

/// Refuses a row that is not later than the one before.
void add_row(Timetable& table, double moment_s, int line);

/// A step far from the usual one is often a lost row, or 0003 typed for 0300.
void warn_of_uneven_steps(const Timetable& table, Progress& progress);

/// Refuses a table that does not last from a fire's start to its end.
void require_cover(const Timetable& table, double start_s, double duration_s);

}  // namespace burnscape
