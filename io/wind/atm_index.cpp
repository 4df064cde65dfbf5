#include "io/wind/atm_index.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>

#include "io/text/text_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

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
  const fs::path path = fs::exists(folder / name, error) ? folder / name : folder / fs::path(name).filename();
  return {path.string(), concat(index.setting, ": ", index.path, ":", line)};
}

}  // namespace

WindRasters read_atm_index(const InputFile& file) {
  std::istringstream text(read_text(file, std::size_t{16} << 20));
  WindRasters rasters{{}, {}, units::mile_per_hour, units::standard_wind_height};
  int line = 0;
  for (std::string content; std::getline(text, content);) {
    ++line;
    const std::vector<std::string> words = words_of(content);
    const std::string first = words.empty() ? "" : lower_case(words.front());
    if (first == "metric") {
      rasters.speed_unit_ms = units::km_per_hour;
      rasters.height_m = 10;
    }
    const bool is_heading = rasters.speed.path.empty() && !parse_number(first);
    if (words.empty() || first.starts_with('#') || is_heading) continue;
    if (words.size() != 5 && words.size() != 6) {
      refuse_file(
          file, ":", line,
          ": write `month day HHMM speed_file direction_file`, with quotes round a name that has blanks");
    }
    const InputFile speed = raster_named(file, line, words[3]);
    const InputFile from = raster_named(file, line, words[4]);
    if (rasters.speed.path.empty()) {
      rasters.speed = speed;
      rasters.from = from;
    } else if (speed.path != rasters.speed.path || from.path != rasters.from.path) {
      refuse_file(file, ":", line,
                  ": the wind changes here, and a case has one wind; keep the row that you want");
    }
  }
  if (rasters.speed.path.empty())
    refuse_file(file, " names no grids; add a row `month day HHMM speed_file direction_file`");
  return rasters;
}

}  // namespace burnscape
