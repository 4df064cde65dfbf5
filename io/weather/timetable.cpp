#include "io/weather/timetable.hpp"

#include <algorithm>
#include <utility>

#include "base/calendar.hpp"
#include "io/tables/text_file.hpp"

namespace burnscape {

void add_row(Timetable& table, double timestamp_s, int line) {
  constexpr std::int64_t max_rows = 1'000'000;  // This is over a century of hourly rows.
  if (std::ssize(table.timestamps_s) == max_rows)
    throw FileError(table.file, " has more than the limit of {}", counted(max_rows, "row"));
  if (!table.timestamps_s.empty() && timestamp_s <= table.timestamps_s.back())
    throw FileError(
        table.file, ":{}: {} is not after the {} of line {}; put the rows in order of time, each time once",
        line, format_timestamp(timestamp_s), format_timestamp(table.timestamps_s.back()), table.lines.back());
  table.timestamps_s.push_back(timestamp_s);
  table.lines.push_back(line);
}

void warn_of_uneven_steps(const Timetable& table, Observer& observer) {
  std::vector<double> steps_s;
  for (std::size_t row = 1; row < table.timestamps_s.size(); ++row)
    steps_s.push_back(table.timestamps_s[row] - table.timestamps_s[row - 1]);
  if (steps_s.empty()) return;
  std::vector<double> sorted = steps_s;
  std::ranges::sort(sorted);
  const double usual_s = sorted[sorted.size() / 2];
  const auto is_uneven = [&](double step_s) { return step_s > 2.5 * usual_s || step_s < usual_s / 5; };
  const auto first = std::ranges::find_if(steps_s, is_uneven);
  if (first == steps_s.end()) return;
  const auto row = first - steps_s.begin() + 1;
  observer.warn(fmt::format(
      "{}:{}: {} comes {:.10g} min after the row before, where {:.10g} is usual ({}); each row holds until "
      "the next",
      table.file.path, table.lines[row], format_timestamp(table.timestamps_s[row]), *first / units::minute,
      usual_s / units::minute, counted(std::ranges::count_if(steps_s, is_uneven), "such step")));
}

std::vector<double> place_in_years(std::span<const YearlessTime> times, std::optional<double> start_s,
                                   const InputFile& file) {
  if (times.empty()) return {};
  const bool has_leap_day =
      std::ranges::any_of(times, [](const YearlessTime& time) { return time.month == 2 && time.day == 29; });
  int year = start_s ? year_of(*start_s) : any_leap_year + (has_leap_day ? 0 : 1);
  if (start_s && midnight_of(year, times.front().month, 1) > *start_s + 183 * units::day) --year;
  std::vector<double> timestamps_s;
  int month = 0;
  for (const YearlessTime& time : times) {
    if (std::exchange(month, time.month) > time.month + 6) ++year;
    const std::optional<double> midnight_s = midnight_of(year, time.month, time.day);
    if (!midnight_s)
      throw FileError(file, ":{}: the year {} has no such day; check weather.start", time.line, year);
    timestamps_s.push_back(*midnight_s + time.clock_s);
  }
  return timestamps_s;
}

void require_cover(const Timetable& table, double start_s, double duration_s) {
  if (start_s < table.timestamps_s.front())
    throw FileError(
        table.file,
        ":{}: the weather begins at {}, after the fire's start at {}; add earlier rows, or start later",
        table.lines.front(), format_timestamp(table.timestamps_s.front()), format_timestamp(start_s));
  if (start_s + duration_s > table.end_s() || start_s >= table.end_s())
    throw FileError(
        table.file,
        ":{}: the weather ends at {}, before the fire does at {}; add later rows, or shorten the duration",
        table.lines.back(), format_timestamp(table.end_s()), format_timestamp(start_s + duration_s));
  for (const Timetable::Gap& gap : table.gaps) {
    if (gap.end_s <= start_s || gap.begin_s >= start_s + duration_s) continue;
    throw FileError(table.file,
                    ":{}: {} has been missing for over six hours at {}, while the fire burns; fill it in, or "
                    "choose another time",
                    gap.line, gap.quantity, format_timestamp(std::max(start_s, gap.begin_s)));
  }
}

}  // namespace burnscape
