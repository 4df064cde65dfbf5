#include "io/weather/atm_index.hpp"

#include <algorithm>
#include <iomanip>
#include <map>

#include "io/tables/text_file.hpp"

namespace burnscape {
namespace {

std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  // There is no escape character, because Windows paths hold backslashes.
  for (std::string word; stream >> std::quoted(word, '"', '\0');) words.push_back(word);
  return words;
}

}  // namespace

AtmIndex read_atm_index(const InputFile& file) {
  AtmIndex index{file};
  std::map<std::pair<std::string, std::string>, int> numbers;
  bool metric = false;
  for (LineReader line(file, read_text(file, std::size_t{16} << 20)); line.next();) {
    const std::vector<std::string> words = words_of(line.text());
    const std::string first = words.empty() ? "" : lower_case(words.front());
    metric = metric || first == "metric";
    const bool is_heading = index.times.empty() && !parse_number(first);
    if (words.empty() || first.starts_with('#') || is_heading) continue;
    const auto part = [&](int place) {
      return static_cast<int>(std::clamp(parse_number(words[place]).value_or(0), 0.0, 99.0));
    };
    const std::optional<double> clock_s =
        words.size() == 5 || words.size() == 6 ? parse_clock(words[2]) : std::nullopt;
    if (!clock_s || !midnight_of(any_leap_year, part(0), part(1)))
      line.reject(
          "write `month day HHMM speed_file direction_file`, with quotes round a name that has blanks");
    const WindRasters wind{
        file_named_in(file, line.number(), words[3]), file_named_in(file, line.number(), words[4]),
        metric ? units::km_per_hour : units::mile_per_hour, metric ? 10 : units::standard_wind_height};
    const auto [known, is_new] = numbers.try_emplace({wind.speed.path, wind.from.path}, index.winds.size());
    if (is_new) index.winds.push_back(wind);
    index.times.push_back({line.number(), part(0), part(1), *clock_s});
    index.wind_of_row.push_back(known->second);
  }
  if (index.times.empty())
    throw FileError(file, " names no grids; add a row `month day HHMM speed_file direction_file`");
  return index;
}

WindSeries AtmIndex::series_for(std::optional<double> start_s) const {
  WindSeries series{{file}, wind_of_row};
  const std::vector<double> timestamps_s = place_in_years(times, start_s, file);
  for (std::size_t row = 0; row < times.size(); ++row) add_row(series, timestamps_s[row], times[row].line);
  return series;
}

}  // namespace burnscape
