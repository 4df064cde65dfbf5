#include "io/text/run_file.hpp"

#include <sstream>

#include "io/text/text_file.hpp"

namespace burnscape {

std::vector<RunEntry> parse_run_file(const std::string& text) {
  std::vector<RunEntry> entries;
  std::istringstream lines(text);
  int line = 0;
  for (std::string content; std::getline(lines, content);) {
    ++line;
    const std::size_t colon = content.find(':');
    const std::string spelling(trimmed(std::string_view(content).substr(0, colon)));
    std::string key = lower_case(spelling);
    std::erase(key, '_');
    if (colon != std::string::npos && !key.empty() && std::isalpha(static_cast<unsigned char>(key[0])) != 0 &&
        std::ranges::all_of(key, [](unsigned char letter) { return std::isalnum(letter) != 0; })) {
      entries.push_back(
          {line, spelling, key, std::string(trimmed(std::string_view(content).substr(colon + 1)))});
    } else if (!entries.empty()) {
      entries.back().rows += content + "\n";
    }
  }
  return entries;
}

std::string read_table_text(const InputFile& file, std::string_view key) {
  std::string text = read_text(file, std::size_t{4} << 20);
  for (const RunEntry& entry : parse_run_file(text)) {
    if (entry.key == key) return std::string(entry.line, '\n') + entry.rows;
  }
  return text;
}

}  // namespace burnscape
