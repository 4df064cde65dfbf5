#include "io/wind/atm_index.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>

#include <map>
#include <utility>
#include "core/calendar.hpp"
#include "io/text/text_file.hpp"
#include "io/text/timetable.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

constexpr int any_leap_year = 2000;

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  // With no escape character, as Windows paths hold backslashes.
  for (std::string word; stream >> std::quoted(word, '"', '\0');) words.push_back(word);
  return words;
}

/// A path in an .atm is often that of another machine, with the file itself beside the index.
InputFile raster_named(const InputFile& index, int line, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path folder = fs::path(index.path).parent_path();
  std::error_code error;
  const fs::path path = is_allowed(folder / name) && fs::exists(folder / name, error)
                            ? folder / name
                            : folder / fs::path(name).filename();
  return {path.string(), concat(index.setting, ": ", index.path, ":", line)};
}

}  // namespace

AtmIndex read_atm_index(const InputFile& file) {
  std::istringstream text(read_text(file, std::size_t{16} << 20));
  AtmIndex index{file};
  std::map<std::pair<std::string, std::string>, int> numbers;
  bool metric = false;
  int line = 0;
  for (std::string content; std::getline(text, content);) {
    ++line;
    const std::vector<std::string> words = words_of(content);
    const std::string first = words.empty() ? "" : lower_case(words.front());
    metric = metric || first == "metric";
    const bool is_heading = index.rows.empty() && !parse_number(first);
    if (words.empty() || first.starts_with('#') || is_heading) continue;
    const auto part = [&](int place) {
      return static_cast<int>(std::clamp(parse_number(words[place]).value_or(0), 0.0, 99.0));
    };
    const std::optional<double> clock_s =
        words.size() == 5 || words.size() == 6 ? parse_clock(words[2]) : std::nullopt;
    if (!clock_s || !midnight_of(any_leap_year, part(0), part(1))) {
      refuse_file(
          file, ":", line,
          ": write `month day HHMM speed_file direction_file`, with quotes round a name that has blanks");
    }
    const WindRasters wind{raster_named(file, line, words[3]), raster_named(file, line, words[4]),
                           metric ? units::km_per_hour : units::mile_per_hour,
                           metric ? 10 : units::standard_wind_height};
    const auto [known, is_new] = numbers.try_emplace({wind.speed.path, wind.from.path}, index.winds.size());
    if (is_new) index.winds.push_back(wind);
    index.rows.push_back({line, part(0), part(1), *clock_s, known->second});
  }
  if (index.rows.empty())
    refuse_file(file, " names no grids; add a row `month day HHMM speed_file direction_file`");
  return index;
}

WindSeries AtmIndex::series_for(std::optional<double> start_s) const {
  const bool has_leap_day =
      std::ranges::any_of(rows, [](const Row& row) { return row.month == 2 && row.day == 29; });
  int year = start_s ? year_of(*start_s) : any_leap_year + (has_leap_day ? 0 : 1);
  if (start_s && midnight_of(year, rows.front().month, 1) > *start_s + 183 * units::day) --year;
  WindSeries series{{file}};
  int month = 0;
  for (const Row& row : rows) {
    if (std::exchange(month, row.month) > row.month + 6) ++year;
    const std::optional<double> midnight_s = midnight_of(year, row.month, row.day);
    if (!midnight_s)
      refuse_file(file, ":", row.line, ": the year ", year, " has no such day; check weather.start");
    add_row(series, *midnight_s + row.clock_s, row.line);
    series.grids.push_back(row.wind);
  }
  return series;
}

std::vector<WindRasters> wind_rasters_of(const WindGridFiles& files, double usual_height_m) {
  if (files.index) return read_atm_index(*files.index).winds;
  return {{files.speed, files.from, files.speed_unit_ms, usual_height_m}};
}

}  // namespace burnscape
