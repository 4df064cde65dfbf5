#include "io/tables/text_file.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace burnscape {
namespace {

std::filesystem::path confinement;

}  // namespace

void confine_inputs(const std::string& folder) { confinement = std::filesystem::canonical(folder); }

bool is_allowed(const std::string& path) {
  if (confinement.empty()) return true;
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  // GDAL takes what comes before a colon for a driver or a protocol.
  return !error && std::ranges::mismatch(confinement, real).in1 == confinement.end() &&
         path.find(':') == std::string::npos;
}

void require_file(const InputFile& file) {
  if (!is_allowed(file.path))
    throw FileError(file, " lies outside the job's own files; send it with the case, and name it from there");
  std::error_code error;
  if (std::filesystem::exists(file.path, error)) return;
  throw FileError(file, " does not exist; correct the path{}",
                  file.setting.empty() ? "" : ", which is relative to the case file");
}

InputFile file_named_in(const InputFile& index, int line, std::string name) {
  namespace fs = std::filesystem;
  std::ranges::replace(name, '\\', '/');
  const fs::path folder = fs::path(index.path).parent_path();
  std::error_code error;
  const fs::path path = is_allowed(folder / name) && fs::exists(folder / name, error)
                            ? folder / name
                            : folder / fs::path(name).filename();
  return {path.string(), fmt::format("{}: {}:{}", index.setting, index.path, line)};
}

std::string extension_of(const InputFile& file) {
  return lower_case(std::filesystem::path(file.path).extension().string());
}

std::string read_text(const InputFile& file, std::size_t max_bytes) {
  require_file(file);
  std::ifstream stream(file.path, std::ios::binary);
  if (!stream || std::filesystem::is_directory(file.path))
    throw FileError(file, " cannot be read; name a file that you have permission to read");
  std::string text;
  for (char letter = 0, previous = 0; stream.get(letter); previous = letter) {
    if (letter == '\0') throw FileError(file, " is not UTF-8 text; save it as plain text in UTF-8");
    if (text.size() == max_bytes)
      throw FileError(file, " is longer than the limit of {} MB", max_bytes >> 20);
    if (letter != '\n' || previous != '\r') text.push_back(letter == '\r' ? '\n' : letter);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::vector<std::string> split_values(std::string line) {
  line = trimmed(line.substr(0, line.find('#')));
  const bool only_commas = line.find_first_of(" \t;") == std::string::npos;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool separating_comma =
        line[at] == ',' && (only_commas || std::isdigit(static_cast<unsigned char>(line[at + 1])) == 0);
    if (separating_comma || line[at] == ';' || line[at] == '"') line[at] = ' ';
  }
  std::istringstream words(line);
  return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

bool is_title(const std::vector<std::string>& values) {
  const auto numbers = std::ranges::count_if(
      values, [](const std::string& value) { return parse_number(value, true).has_value(); });
  return numbers < 4 && numbers < std::ssize(values);
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lower_case(text)) > 0;
}

}  // namespace burnscape
